import { takeUpdate } from "../boot/offline.ts";
import { GeneInput } from "../components/GeneInput.tsx";
import { Icon, IconButton } from "../components/Icon.tsx";
import { analysisNamed } from "../state/analyses.ts";
import { prepared } from "../state/data.ts";
import { screen } from "../state/navigation.ts";
import { inspect } from "../state/selection.ts";
import { services } from "../state/services.ts";
import { switchTheme, theme } from "../state/theme.ts";

export function TopBar() {
  const isDark = theme.value === "dark";
  return (
    <header class="top-bar">
      <span class="brand">
        <Icon name="curve" />
        Ogive
      </span>
      {prepared.value.value && (
        <div class="search">
          <Icon name="search" />
          <GeneInput label="Look up a gene" placeholder="Look up a gene" value="" onPick={lookUp} />
        </div>
      )}
      <span class="spacer" />
      {services.value && (
        <span class="assurance">
          <Icon name="lock" />
          Your files stay on this computer
        </span>
      )}
      {services.value?.hasUpdate && (
        <button
          type="button"
          class="button"
          title="Reloads the page. Your settings stay."
          onClick={takeUpdate}
        >
          Update to the new version
        </button>
      )}
      <Threads />
      <IconButton
        icon={isDark ? "sun" : "moon"}
        label={isDark ? "Switch to light" : "Switch to dark"}
        onClick={switchTheme}
      />
    </header>
  );
}

function lookUp(gene: string): void {
  if (gene) inspect(gene, analysisNamed(screen.value)?.result.value.value ?? null);
}

function Threads() {
  const threads = services.value?.engine.threads;
  if (!threads) return null;
  if (crossOriginIsolated)
    return <span class="threads">{threads === 1 ? "1 thread" : `${threads} threads`}</span>;
  const why =
    "Browsers allow threads only in a page that is served over HTTPS or from this computer, and not in a frame or a single file. Results are the same.";
  return (
    <span class="threads" title={why}>
      One thread: slower, same results
    </span>
  );
}
