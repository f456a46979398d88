import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

interface Props {
  tabs: { name: string; title: string }[];
  current: string;
  opened: Signal<string>;
  /** The content of the current tab. */
  children: ComponentChildren;
}

export function Tabs({ tabs, current, opened, children }: Props) {
  const id = useId();
  const at = tabs.findIndex(({ name }) => name === current);

  function move(event: KeyboardEvent) {
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[
      event.key
    ];
    const tab = to === undefined ? undefined : tabs.at(to);
    if (!tab) return;
    event.preventDefault();
    opened.value = tab.name;
    document.getElementById(`${id}-${tabs.indexOf(tab)}`)?.focus();
  }

  return (
    <>
      <div class="tabs" role="tablist" onKeyDown={move}>
        {tabs.map(({ name, title }, index) => (
          <button
            key={name}
            id={`${id}-${index}`}
            type="button"
            role="tab"
            aria-selected={index === at}
            aria-controls={id}
            tabIndex={index === at ? 0 : -1}
            onClick={() => {
              opened.value = name;
            }}
          >
            {title}
          </button>
        ))}
      </div>
      <div id={id} role="tabpanel" aria-labelledby={`${id}-${at}`}>
        {children}
      </div>
    </>
  );
}
