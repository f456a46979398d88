import { takeUpdate } from "../boot/offline.ts";
import { Icon, IconButton } from "../components/Icon.tsx";
import { services } from "../state/services.ts";
import { switchTheme, theme } from "../state/theme.ts";
import { Finder } from "./Finder.tsx";
import { focusTitle, usePopoverFocus, useScreenFocus } from "./focus.ts";
import { Privacy } from "./Privacy.tsx";

export function TopBar() {
  const isDark = theme.value === "dark";
  useScreenFocus();
  usePopoverFocus();
  return (
    <header class="top-bar">
      <button type="button" class="button primary skip" onClick={() => focusTitle()}>
        Skip to the content
      </button>
      <button type="button" class="icon-button menu" aria-label="Menu" popovertarget="sidebar">
        <Icon name="menu" />
      </button>
      <span class="brand">
        <Icon name="curve" />
        Ogive
      </span>
      {services.value && <Finder />}
      <span class="spacer" />
      {services.value && <Privacy />}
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
