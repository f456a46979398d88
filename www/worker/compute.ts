// The worker that holds the user's data and runs analyses on it.

import { transfer } from "comlink";
import { WorkerEngine } from "../generated/ogive.js";
import { readingAhead } from "./files.ts";
import { guarded, instantiate } from "./host.ts";
import { startPool } from "./pool.ts";
import type { Core, Helpers, Line } from "./protocol.ts";
import { startStreamer } from "./streamer.ts";

let engine: WorkerEngine;
// Never sent to the page, where it would outlive a restart.
let memory: WebAssembly.Memory;

export const compute = {
  async startEngine({ module, library }: Core, line: Line, { pool, streamer }: Helpers) {
    memory = instantiate(module, line);
    await Promise.all([pool.length > 0 && startPool(pool), streamer && startStreamer(streamer)]);
    engine = WorkerEngine.start(new Uint8Array(library));
  },

  answer(request: string, files: File[], attached: File[]): unknown {
    return guarded(() => {
      const response = readingAhead(files, () => engine.answer(request, files, attached));
      return transfer({ response }, buffersIn(response));
    });
  },

  memoryBytes: (): number => memory.buffer.byteLength,
};

/** Columns of numbers are moved to the page instead of copied. */
function buffersIn(value: unknown, found: ArrayBuffer[] = []): ArrayBuffer[] {
  if (value instanceof Uint8Array) {
    found.push(value.buffer as ArrayBuffer);
  } else if (typeof value === "object" && value !== null) {
    for (const part of Object.values(value)) buffersIn(part, found);
  }
  return found;
}
