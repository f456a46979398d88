import type { Activity, Slot } from "../state/slot.ts";
import { duration } from "./format.ts";
import { Banner } from "./Notices.tsx";

/** A request's progress with its cancel button, or why it failed. */
export function Status<T>({ slot }: { slot: Slot<T> }) {
  const activity = slot.activity.value;
  if (slot.error.value) return <Banner tone="problem">{slot.error.value}</Banner>;
  if (!activity) return null;
  const stage = activity.stage || "Starting";
  return (
    <div class="progress">
      <span role="status">{stage}…</span>
      <progress aria-label={stage} max={1} value={activity.done} />
      <span class="muted time-left">{timeLeft(activity)}</span>
      <button type="button" class="button" onClick={() => slot.cancel()}>
        Cancel
      </button>
    </div>
  );
}

function timeLeft({ done, since }: Activity): string {
  const seconds = (performance.now() - since) / 1000;
  const tooEarlyToTell = seconds < 1 || done < 0.02 || done >= 1;
  return tooEarlyToTell ? "" : `about ${duration((seconds * (1 - done)) / done)} left`;
}
