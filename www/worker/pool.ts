// The rayon pool. The build puts this file in place of wasm-bindgen-rayon's own helper, which starts
// workers from a URL: those would escape the page's seal.

import { transfer, wrap } from "comlink";
import {
  initThreadPool,
  type wbg_rayon_PoolBuilder,
  wbg_rayon_start_worker,
} from "../generated/ogive.js";
import { guarded, instantiate } from "./host.ts";
import type { Helpers, Line } from "./protocol.ts";

let threads: Helpers["pool"] = [];

export async function startPool(pool: Helpers["pool"]): Promise<void> {
  threads = pool;
  await initThreadPool(pool.length);
}

/** Called by `initThreadPool`. */
export async function startWorkers(
  module: WebAssembly.Module,
  memory: WebAssembly.Memory,
  builder: wbg_rayon_PoolBuilder,
): Promise<void> {
  const joining = threads.map(({ port, line }) =>
    wrap<typeof poolThread>(port).joinPool(
      module,
      memory,
      transfer(line, [line.port]),
      builder.receiver(),
    ),
  );
  await Promise.all(joining);
  builder.build();
}

export const poolThread = {
  joinPool(module: WebAssembly.Module, memory: WebAssembly.Memory, line: Line, receiver: number) {
    instantiate(module, line, memory);
    // The thread never returns, so it starts once this call has been answered.
    setTimeout(() => guarded(() => wbg_rayon_start_worker(receiver)));
  },
};
