// The functions that the core calls on whichever thread it is running (src/wasm/host.rs).

import { initSync, reportPanics } from "../generated/ogive.js";
import { readFile } from "./files.ts";
import type { Line, Signal } from "./protocol.ts";

/** Each report has the page redrawn, on the cores that the engine is using. */
const PROGRESS_INTERVAL_MS = 200;
const PAGE_BYTES = 65536;
const THREAD_STACK_BYTES = 64 * PAGE_BYTES;

let line: Line | undefined;
let lastProgress = 0;
let panic: string | undefined;

function send(signal: Signal): void {
  line?.port.postMessage(signal);
}

const ogiveHost = {
  advanced(done: number): void {
    const now = performance.now();
    if (now - lastProgress < PROGRESS_INTERVAL_MS) return;
    lastProgress = now;
    send({ kind: "advanced", done });
  },
  enteredStage: (name: string): void => send({ kind: "stage", name }),
  isCancelled: (): boolean => !!line?.cancelled && Atomics.load(line.cancelled, 0) === 1,
  panicked(message: string): void {
    panic = message;
  },
  readFile,
};
Object.assign(globalThis, { ogiveHost });

/** Starts this thread's instance of the core: the first on a new memory, the others on `shared`. */
export function instantiate(
  module: WebAssembly.Module,
  toPage: Line,
  shared?: WebAssembly.Memory,
): WebAssembly.Memory {
  line = toPage;
  const memory = shared ?? newMemory();
  initSync({ module, memory, thread_stack_size: THREAD_STACK_BYTES });
  if (!shared) reportPanics();
  return memory;
}

/** Shared memory reserves its maximum at once, and phones and tablets refuse the full 4 GiB. */
function newMemory(maximum = 65536): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory({ initial: 64, maximum, shared: true });
  } catch (error) {
    if (maximum <= 4096) throw error;
    return newMemory(maximum / 2);
  }
}

/**
 * Calls into the core. It throws a string to refuse, and anything else leaves its memory in an
 * unknown state, with other threads waiting for ever: the page then has to replace the worker.
 */
export function guarded<T>(call: () => T): T | Promise<never> {
  try {
    return call();
  } catch (thrown) {
    if (typeof thrown === "string") throw new Error(thrown);
    send({ kind: "crashed", cause: describeCrash(thrown) });
    return new Promise(() => {});
  }
}

function describeCrash(thrown: unknown): string {
  if (panic) return `it hit a fault of its own (${panic})`;
  // A failed allocation traps without a panic.
  const outOfMemory =
    thrown instanceof WebAssembly.RuntimeError && /unreachable/.test(thrown.message);
  return outOfMemory ? "it ran out of memory" : `of an error (${thrown})`;
}
