// Load, seal, and only then start workers and accept files.

import { EngineClient } from "../engine/client.ts";
import { DisplayClient } from "../engine/display.ts";
import type { Services } from "../state/services.ts";
import { fetchAssets } from "./assets.ts";
import { seekIsolation } from "./isolation.ts";
import { seal } from "./seal.ts";

export async function start(): Promise<Services> {
  await seekIsolation();
  const { module, library, examples } = await fetchAssets();
  seal();
  const engine = new EngineClient({ module, library });
  const display = new DisplayClient(module);
  const [catalog, light, dark] = await Promise.all([
    display.catalog(),
    display.seriesColors("light"),
    display.seriesColors("dark"),
    // Answered once the pool is up.
    engine.memoryBytes(),
  ]);
  return { engine, display, catalog, seriesColors: { light, dark }, examples };
}
