import { IconButton } from "./Icon.tsx";

interface Props<T> {
  items: T[];
  label: (item: T) => string;
  onChange: (items: T[]) => void;
}

/** What has been picked, each with a button that takes it out again. */
export function Chips<T>({ items, label, onChange }: Props<T>) {
  if (items.length === 0) return null;
  return (
    <ul class="chips">
      {items.map((item) => (
        <li key={item} class="chip">
          {label(item)}
          <IconButton
            icon="close"
            label={`Remove ${label(item)}`}
            onClick={() => onChange(items.filter((other) => other !== item))}
          />
        </li>
      ))}
    </ul>
  );
}
