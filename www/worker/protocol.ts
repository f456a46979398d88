// What passes between the page and its workers, besides calls and their answers.

/** Sent on a port of the thread's own, because a thread that is computing answers no call. */
export type Signal =
  | { kind: "advanced"; done: number }
  | { kind: "stage"; name: string }
  | { kind: "crashed"; cause: string };

/** A thread's line to the page. */
export interface Line {
  port: MessagePort;
  /** Shared with the page, which sets it to 1. Null where memory cannot be shared. */
  cancelled: Int32Array | null;
}

/** The ports on which the workers that help an engine take its calls. */
export interface Helpers {
  streamer: MessagePort | null;
  pool: { port: MessagePort; line: Line }[];
}

/** What an engine is started from. */
export interface Core {
  module: WebAssembly.Module;
  /** The built-in gene sets and ids. */
  library: ArrayBuffer;
}
