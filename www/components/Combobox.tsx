// A text box with a list of suggestions, which the arrow keys move through.

import { useSignal } from "@preact/signals";
import type { InputHTMLAttributes } from "preact";
import { useEffect, useId } from "preact/hooks";

export interface Suggestion {
  label: string;
  detail?: string;
  /** What it is, where a list holds several kinds. */
  kind?: string;
  pick: () => void;
}

interface Props {
  input: InputHTMLAttributes<HTMLInputElement>;
  /** Called only while the list is open. */
  suggest: () => Suggestion[];
  /** Enter takes the first suggestion. Otherwise it takes only one that was moved to. */
  eager?: boolean;
  onText: (text: string) => void;
}

export function Combobox({ input, suggest, eager, onText }: Props) {
  const list = useId();
  const isOpen = useSignal(false);
  const active = useSignal(-1);
  const suggestions = isOpen.value ? suggest() : [];
  const activeId = suggestions[active.value] && `${list}-${active.value}`;
  useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: "nearest" });
  }, [activeId]);

  function show(open: boolean) {
    isOpen.value = open;
    active.value = eager ? 0 : -1;
  }

  function take({ pick }: Suggestion) {
    show(false);
    pick();
  }

  function press(event: KeyboardEvent) {
    const chosen = suggestions[active.value];
    const last = suggestions.length - 1;
    if (event.key === "ArrowDown" && !isOpen.value) show(true);
    else if (event.key === "ArrowDown") active.value = active.value < last ? active.value + 1 : 0;
    else if (event.key === "ArrowUp") active.value = active.value > 0 ? active.value - 1 : last;
    else if (event.key === "Escape" && suggestions.length > 0) show(false);
    else if (event.key === "Enter" && chosen) take(chosen);
    else return event.key === "Enter" && show(false);
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <div class="combobox">
      <input
        {...input}
        type="text"
        role="combobox"
        aria-autocomplete="list"
        aria-expanded={suggestions.length > 0}
        aria-controls={list}
        aria-activedescendant={activeId}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        onInput={({ currentTarget }) => {
          onText(currentTarget.value);
          show(true);
        }}
        onKeyDown={press}
        onFocusOut={() => show(false)}
      />
      <div id={list} role="listbox" aria-label="Suggestions" hidden={suggestions.length === 0}>
        {suggestions.map((suggestion, index) => (
          // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the text box keeps the focus and takes the keys
          <div
            key={index}
            id={`${list}-${index}`}
            role="option"
            aria-selected={index === active.value}
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => take(suggestion)}
          >
            <span>
              {suggestion.label}
              {suggestion.detail && <span class="help">{suggestion.detail}</span>}
            </span>
            {suggestion.kind && <span class="eyebrow">{suggestion.kind}</span>}
          </div>
        ))}
      </div>
    </div>
  );
}
