// What the page has once it has started.

import { signal } from "@preact/signals";
import type { Example } from "../boot/examples.ts";
import type { EngineClient } from "../engine/client.ts";
import type { DisplayClient } from "../engine/display.ts";
import type { Catalog, Theme } from "../engine/types.ts";

export interface Services {
  engine: EngineClient;
  display: DisplayClient;
  catalog: Catalog;
  seriesColors: Record<Theme, string[]>;
  examples: Example[];
  /** The host has another version than the one that is running. */
  hasUpdate: boolean;
}

export const services = signal<Services | null>(null);
export const startFailure = signal<string | null>(null);

/** For all that is shown or done only once files can be accepted. */
export function started(): Services {
  if (!services.value) throw new Error("Ogive has not started yet.");
  return services.value;
}
