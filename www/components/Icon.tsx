import type { Topic } from "../engine/types.ts";

const PATHS = {
  lock: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
  file: "M7 3h7l4 4v14H7zM14 3v4h4",
  add: "M12 5v14M5 12h14",
  drop: "M12 4v11M7.5 10.5 12 15l4.5-4.5M5 19h14",
  close: "M6 6l12 12M18 6 6 18",
  search: "M10.5 17a6.5 6.5 0 1 0 0-13 6.5 6.5 0 0 0 0 13zM15.5 15.5 20 20",
  check: "M5 12.5l4.5 4.5L19 7.5",
  warning: "M12 4 2.5 20h19zM12 10v4.5M12 17.2v.1",
  info: "M12 21a9 9 0 1 0 0-18 9 9 0 0 0 0 18zM12 11v5M12 8v.1",
  arrow: "M5 12h14M13 6l6 6-6 6",
  sun: "M12 16a4 4 0 1 0 0-8 4 4 0 0 0 0 8zM12 2.5v2M12 19.5v2M2.5 12h2M19.5 12h2M5.3 5.3l1.4 1.4M17.3 17.3l1.4 1.4M5.3 18.7l1.4-1.4M17.3 6.7l1.4-1.4",
  moon: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z",
  menu: "M4 7h16M4 12h16M4 17h16",
  table: "M4 5h16v14H4zM4 10h16M10 5v14",
  scatter: "M4 4v16h16M9 15v.1M12 10v.1M16 13v.1M18 7v.1",
  bell: "M3 19c6 0 5-14 9-14s3 14 9 14",
  steps: "M3 5h5v5h5v5h4v4h4",
  bars: "M5 20v-8h5v8M14 20V5h5v15M3 20h18",
  sets: "M9 18a6 6 0 1 0 0-12 6 6 0 0 0 0 12zM15 18a6 6 0 1 0 0-12 6 6 0 0 0 0 12z",
  clock: "M12 21a9 9 0 1 0 0-18 9 9 0 0 0 0 18zM12 7.5V12l3 2",
  axes: "M10 14V3M10 14h11M10 14l-6 6",
  dice: "M4 4h16v16H4zM8.5 8.5v.1M12 12v.1M15.5 15.5v.1",
  book: "M12 6c-2-1.5-5-1.5-9-1.5v13c4 0 7 0 9 2 2-2 5-2 9-2v-13c-4 0-7 0-9 1.5zM12 6v13.5",
  curve: "M3 19c10 0 8-14 18-14",
};

export type IconName = keyof typeof PATHS;

export const TOPIC_ICONS: Record<Topic, IconName> = {
  "Quality and overview": "scatter",
  Distributions: "bell",
  Survival: "steps",
  "Differential expression": "bars",
  "Gene sets": "sets",
  "Time to diagnosis": "clock",
  "Projections and groups": "axes",
  Simulations: "dice",
  Lessons: "book",
};

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function IconButton(props: { icon: IconName; label: string; onClick: () => void }) {
  return (
    <button
      type="button"
      class="icon-button"
      title={props.label}
      aria-label={props.label}
      onClick={props.onClick}
    >
      <Icon name={props.icon} />
    </button>
  );
}
