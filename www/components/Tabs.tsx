import type { Signal } from "@preact/signals";

interface Props {
  tabs: { name: string; title: string }[];
  current: string;
  opened: Signal<string>;
}

export function Tabs({ tabs, current, opened }: Props) {
  return (
    <div class="tabs">
      {tabs.map(({ name, title }) => (
        <button
          key={name}
          type="button"
          aria-pressed={name === current}
          onClick={() => {
            opened.value = name;
          }}
        >
          {title}
        </button>
      ))}
    </div>
  );
}
