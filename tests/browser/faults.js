// Faults that a test plants in the engine's threads.

import { inEveryWorker } from "./support.js";

export const CRASH = `ogiveHost.panicked("index 9"); throw new WebAssembly.RuntimeError("unreachable");`;

/** Stands still, as the stage "Held", until the request is cancelled. */
export const HOLD = `ogiveHost.enteredStage("Held"); while (!ogiveHost.isCancelled());`;

/**
 * Has the engine's threads run `fault` when they report progress on a request that `pattern` matches.
 * It can read `done` and `isPoolThread`. The pattern is tried on the request and its files' names.
 */
export async function withFault(page, pattern, fault) {
  // A pool thread takes no messages once it is running, so the switch is in shared memory.
  await page.addInitScript(() => {
    let armed;
    window.Worker = class extends Worker {
      constructor(url) {
        super(url);
        armed ??= new Int32Array(new SharedArrayBuffer(4));
        this.postMessage({ armed });
      }
    };
  });
  await inEveryWorker(
    page,
    `() => {
      let armed;
      let isPoolThread = false;
      addEventListener("message", () => {
        const { advanced } = ogiveHost;
        ogiveHost.advanced = (done) => { if (armed[0]) { ${fault} } advanced(done); };
      }, { once: true });
      addEventListener("message", (event) => {
        if (event.data.path?.[0] === "answer") {
          const [request, files] = event.data.argumentList.map(({ value }) => value);
          armed[0] = ${pattern}.test(request + files.map(({ name }) => name));
        }
        if (event.data.path?.[0] === "answerOn") isPoolThread = true;
        if (!event.data.armed) return;
        event.stopImmediatePropagation();
        armed = event.data.armed;
      });
    }`,
  );
}
