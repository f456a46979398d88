import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { parsed } from "../engine/json.ts";
import type { Notice } from "../engine/types.ts";
import { count } from "./format.ts";
import { Icon } from "./Icon.tsx";
import { Unfold } from "./Unfold.tsx";

/** A list this short is shown without a click. */
const FEW = 4;

export function Notices({ notices }: { notices: Notice[] }) {
  if (notices.length === 0) return null;
  return (
    <ul class="notices">
      {notices.map(({ level, text, items }) => (
        <li key={text} class={level}>
          <Icon name={level} />
          <div>
            {text}
            <Items label={text} list={items} />
          </div>
        </li>
      ))}
    </ul>
  );
}

function Items({ label, list }: { label: string; list: Notice["items"] }) {
  const items = useMemo(() => parsed(list), [list]);
  if (items.length === 0) return null;
  if (items.length <= FEW) return <p class="help">{items.join(" · ")}</p>;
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
