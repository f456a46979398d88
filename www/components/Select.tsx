import { useSignal } from "@preact/signals";

const MANY = 200;

export interface Entry {
  value: string;
  label: string;
}

interface Props {
  id?: string;
  "aria-describedby"?: string;
  label?: string;
  entries: Entry[];
  /** The text of an entry that stands for no value. */
  blank?: string;
  value: string;
  /** Each pick has an effect of its own, so keys open the list and do not step through it. */
  acts?: boolean;
  onPick: (value: string) => void;
}

export function Select({ label, entries, blank, value, acts, onPick, ...attributes }: Props) {
  // A browser measures every entry of a list, so a long one is filled when it is first used.
  const isUsed = useSignal(false);
  const use = () => {
    isUsed.value = true;
  };
  const listed =
    isUsed.value || entries.length <= MANY ? entries : entries.filter((e) => e.value === value);
  // A column may have left with its file. It stays in sight, so that it can be changed.
  const gone = value !== "" && entries.every((entry) => entry.value !== value);
  return (
    <select
      {...attributes}
      aria-label={label}
      value={value}
      disabled={entries.length === 0 && !gone}
      onFocus={use}
      onPointerEnter={use}
      onKeyDown={acts ? openInstead : undefined}
      onChange={({ currentTarget }) => onPick(currentTarget.value)}
    >
      {blank !== undefined && (
        <option value="">
          {entries.length > 0 || blank === "Automatic" ? blank : "Nothing to choose"}
        </option>
      )}
      {gone && <option value={value}>{value}</option>}
      {listed.map((entry) => (
        <option key={entry.value} value={entry.value}>
          {entry.label}
        </option>
      ))}
    </select>
  );
}

function openInstead(event: KeyboardEvent): void {
  const select = event.currentTarget as HTMLSelectElement;
  const wouldPick =
    /^(\S|Arrow.*|Page.*|Home|End)$/.test(event.key) && !event.ctrlKey && !event.metaKey;
  if (!wouldPick || !select.showPicker) return;
  try {
    select.showPicker();
    event.preventDefault();
  } catch {
    // A frame from another site may not open it. The key then works as usual.
  }
}
