// Where the keyboard is, after the screen has changed under it.

import { useEffect, useRef } from "preact/hooks";
import { analysisNamed } from "../state/analyses.ts";
import { inputs } from "../state/data.ts";
import { currentLesson } from "../state/lessons.ts";
import { screen } from "../state/navigation.ts";
import { services } from "../state/services.ts";

export function focusTitle(options?: FocusOptions): void {
  const title = document.querySelector<HTMLElement>("main h1");
  title?.setAttribute("tabindex", "-1");
  title?.focus(options);
}

/** A new screen takes the focus and names the tab, as a new page would. */
export function useScreenFocus(): void {
  const pageTitle = useRef(document.title).current;
  const place = [screen.value, currentLesson.value?.name, inputs.value.files.length > 0].join();
  const last = useRef(place);
  useEffect(() => {
    if (place === last.current || !services.value) return;
    last.current = place;
    focusTitle({ preventScroll: true });
    const name =
      analysisNamed(screen.value)?.entry.about.title ??
      document.querySelector(".workspace h1")?.textContent;
    document.title = name ? `${name} · Ogive` : pageTitle;
  }, [place, pageTitle]);
}

/** A popover that empties itself as it closes takes the focus along. Its button gets it back. */
export function usePopoverFocus(): void {
  useEffect(() => {
    function restore({ target }: Event) {
      if (document.activeElement !== document.body) return;
      const openers = document.querySelectorAll<HTMLButtonElement>("[popovertarget]");
      const opener = [...openers].find((button) => button.popoverTargetElement === target);
      opener?.focus({ preventScroll: true });
    }
    addEventListener("toggle", restore, true);
    return () => removeEventListener("toggle", restore, true);
  }, []);
}

/** Focuses a panel whenever its `subject` changes, and goes back when the panel closes. */
export function usePanelFocus(subject: unknown) {
  const panel = useRef<HTMLElement>(null);
  const opener = useRef<Element | null>(null);
  useEffect(() => {
    if (!subject) return;
    if (!panel.current?.contains(document.activeElement)) opener.current = document.activeElement;
    panel.current?.scrollTo(0, 0);
    panel.current?.focus({ preventScroll: true });
  }, [subject]);
  useEffect(
    () => () => {
      const isLost = document.activeElement?.matches("body, .inspector, .inspector *");
      if (isLost && opener.current instanceof HTMLElement)
        opener.current.focus({ preventScroll: true });
    },
    [],
  );
  return panel;
}
