// The latest answer to one kind of request, and the request that is under way.

import { batch, signal } from "@preact/signals";
import type { Progress, Watch } from "../engine/client.ts";

export interface Activity extends Progress {
  /** From `performance.now()`. */
  since: number;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export class Slot<T> {
  readonly value = signal<T | null>(null);
  readonly error = signal<string | null>(null);
  readonly activity = signal<Activity | null>(null);
  private running: AbortController | undefined;

  /**
   * Replaces any request under way. The last value stays until a new one arrives. Tells whether one
   * did, which it does not after a cancel or a failure.
   */
  async fill(work: (watch: Watch) => Promise<T>): Promise<boolean> {
    this.cancel();
    this.running = new AbortController();
    const { signal } = this.running;
    const since = performance.now();
    const onProgress = (progress: Progress) => {
      if (!signal.aborted) this.activity.value = { ...progress, since };
    };
    this.error.value = null;
    onProgress({ stage: "", done: 0 });
    try {
      const value = await work({ signal, onProgress });
      if (signal.aborted) return false;
      this.set(value);
      return true;
    } catch (error) {
      if (!signal.aborted) this.fail(error);
      return false;
    }
  }

  set(value: T | null): void {
    batch(() => {
      this.cancel();
      this.value.value = value;
      this.error.value = null;
    });
  }

  cancel(): void {
    this.running?.abort();
    this.activity.value = null;
  }

  private fail(error: unknown): void {
    batch(() => {
      this.cancel();
      this.error.value = messageOf(error);
    });
  }
}
