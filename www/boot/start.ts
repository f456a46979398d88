// Load, seal, and only then start workers and accept files.

import { EngineClient } from "../engine/client.ts";
import { DisplayClient } from "../engine/display.ts";
import type { Services } from "../state/services.ts";
import { fetchAssets } from "./assets.ts";
import { startServiceWorker } from "./isolation.ts";
import { hostHasUpdate, keepShell } from "./offline.ts";
import { seal } from "./seal.ts";

export async function start(): Promise<Services> {
  await startServiceWorker();
  const [{ module, library, examples }, hasUpdate] = await Promise.all([
    fetchAssets(),
    hostHasUpdate(),
  ]);
  await keepShell();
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
  return { engine, display, catalog, seriesColors: { light, dark }, examples, hasUpdate };
}
