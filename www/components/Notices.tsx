import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { parsed } from "../engine/json.ts";
import type { Notice } from "../engine/types.ts";
import { count } from "./format.ts";
import { Icon } from "./Icon.tsx";
import { Unfold } from "./Unfold.tsx";

/** A list this short is shown without a click. */
const [FEW, FEW_LETTERS] = [6, 80];

/** Warnings come first and always show. Notes beyond the `most` first are folded away. */
export function Notices({ notices, most = Infinity }: { notices: Notice[]; most?: number }) {
  if (notices.length === 0) return null;
  const notes = notices.filter(({ level }) => level === "info");
  const warnings = notices.filter(({ level }) => level === "warning");
  // A single note takes no more room than the line that would unfold it.
  const folded = notes.length > most + 1 ? notes.splice(most) : [];
  return (
    <>
      <NoticeList notices={[...warnings, ...notes]} />
      {folded.length > 0 && (
        <Unfold label={`${folded.length} more notes`}>
          {() => <NoticeList notices={folded} />}
        </Unfold>
      )}
    </>
  );
}

function NoticeList({ notices }: { notices: Notice[] }) {
  return (
    <ul class="notices">
      {notices.map(({ level, text, items }) => (
        <li key={text} class={level}>
          <Icon name={level} />
          <div>
            {text} <Items label={text} list={items} />
          </div>
        </li>
      ))}
    </ul>
  );
}

function Items({ label, list }: { label: string; list: Notice["items"] }) {
  const items = useMemo(() => parsed(list), [list]);
  if (items.length === 0) return null;
  if (items.length === 1 || (items.length <= FEW && items.join("").length <= FEW_LETTERS))
    return <span class="help few">{items.join(" · ")}</span>;
  return (
    <Unfold label={`Show all ${count(items.length)}`}>
      {() => (
        <textarea
          class="items"
          readOnly
          aria-label={label}
          rows={Math.min(items.length, 6)}
          value={items.join("\n")}
        />
      )}
    </Unfold>
  );
}

interface BannerProps {
  tone: "problem" | "warning";
  action?: ComponentChildren;
  children: ComponentChildren;
}

export function Banner({ tone, action, children }: BannerProps) {
  return (
    <div class={`banner ${tone}`} role={tone === "problem" ? "alert" : "status"}>
      <Icon name="warning" />
      <p>{children}</p>
      {action}
    </div>
  );
}
