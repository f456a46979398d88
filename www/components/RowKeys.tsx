import type { ComponentChildren } from "preact";

const PAGE = 7;
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: PAGE, PageUp: -PAGE };

/** Around a table of any length: arrows move between its rows, and Tab leaves them all. */
export function RowKeys({ children }: { children: ComponentChildren }) {
  function press(event: KeyboardEvent) {
    const from = event.target as HTMLElement;
    const rows = [...(from.closest(".grid tbody")?.querySelectorAll("button") ?? [])];
    const [at, step] = [rows.indexOf(from as HTMLButtonElement), STEPS[event.key]];
    if (at < 0) return;
    if (step) {
      event.preventDefault();
      rows[Math.min(Math.max(at + step, 0), rows.length - 1)]?.focus();
    } else if (event.key === "Tab") {
      for (const row of rows) row.tabIndex = row === from ? 0 : -1;
      setTimeout(() => {
        for (const row of rows) row.tabIndex = 0;
      });
    }
  }

  // biome-ignore lint/a11y/noStaticElementInteractions: the keys come from the buttons inside
  return <div onKeyDown={press}>{children}</div>;
}
