// A synchronous read fills fresh memory twice over, and that takes longer than parsing does. So
// where memory can be shared, a worker of its own streams large reads straight into the core's.

import { type Remote, wrap } from "comlink";

/** Smaller reads are previews, for which opening a stream does not pay. */
export const STREAMED_BYTES = 1 << 20;
const WAITING = 0;
const FILLED = 1;
const FAILED = 2;

let streamer: { calls: Remote<typeof fileStreamer>; state: Int32Array } | undefined;
/** Where the streamer has got to. */
let streamed: { file: File; position: number } | undefined;

export async function startStreamer(port: MessagePort): Promise<void> {
  streamer = { calls: wrap(port), state: new Int32Array(new SharedArrayBuffer(4)) };
  await streamer.calls.startStreaming(streamer.state);
}

/** Waits for the streamer, and tells whether it filled `into`. */
export function stream(file: File, position: number, into: Uint8Array): boolean {
  if (!streamer) return false;
  const goesOn = streamed?.file === file && streamed.position === position;
  Atomics.store(streamer.state, 0, WAITING);
  void streamer.calls.streamInto(into, goesOn ? null : file.slice(position));
  while (Atomics.load(streamer.state, 0) === WAITING) Atomics.wait(streamer.state, 0, WAITING);
  const isFilled = Atomics.load(streamer.state, 0) === FILLED;
  streamed = isFilled ? { file, position: position + into.length } : undefined;
  return isFilled;
}

// The rest runs in the streamer.

let state: Int32Array;
let reader: ReadableStreamBYOBReader | undefined;
// A stream cannot write to shared memory, so the bytes pass through this.
let passage = new ArrayBuffer(0);

export const fileStreamer = {
  startStreaming(shared: Int32Array): void {
    state = shared;
  },

  /** Reads from the start of `opened`, or without it from where the last call ended. */
  async streamInto(into: Uint8Array, opened: Blob | null): Promise<void> {
    const isFilled = await fill(into, opened).catch(() => false);
    Atomics.store(state, 0, isFilled ? FILLED : FAILED);
    Atomics.notify(state, 0);
  },
};

async function fill(into: Uint8Array, opened: Blob | null): Promise<boolean> {
  if (opened) {
    reader?.cancel().catch(() => {});
    reader = opened.stream().getReader({ mode: "byob" });
    passage = new ArrayBuffer(STREAMED_BYTES);
  }
  for (let filled = 0; filled < into.length; ) {
    const length = Math.min(passage.byteLength, into.length - filled);
    const bytes = (await reader?.read(new Uint8Array(passage, 0, length)))?.value;
    if (!bytes?.length) return false;
    into.set(bytes, filled);
    filled += bytes.length;
    passage = bytes.buffer;
  }
  return true;
}
