// The page's side of the engine: one request at a time, each with progress and cancel.

import type { Core } from "../worker/protocol.ts";
import { Connection } from "./connection.ts";
import type {
  GeneReport,
  PreparedOverview,
  Reading,
  Report,
  Request,
  Role,
  Task,
} from "./types.ts";

/** Work that ignores a cancel for this long is stopped with its worker. */
const CANCEL_GRACE_MS = 200;
/** Beyond this, threads cost more memory and start-up time than they save. */
const MOST_THREADS = 16;

export type Options = Record<string, unknown>;

export interface InputFile {
  file: File;
  /** Null leaves the role to be recognised. */
  role: Role | null;
}

export interface Inputs {
  /** Changes whenever the files or the choices do. */
  id: number;
  files: InputFile[];
  choices: Record<string, string>;
}

export interface Progress {
  stage: string;
  /** From 0 to 1. */
  done: number;
}

export interface Watch {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

interface Responses {
  check: unknown;
  read: Reading;
  prepare: PreparedOverview;
  run: Report;
  detail: GeneReport;
  /** The parts of a zip file. */
  r_bundle: BlobPart[];
}

export class EngineClient {
  private wantedThreads: number;
  private readonly readsFiles: boolean;
  private connection: Connection;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    readonly core: Core,
    { mostThreads = MOST_THREADS, readsFiles = true } = {},
  ) {
    this.wantedThreads = Math.min(navigator.hardwareConcurrency || 1, mostThreads);
    this.readsFiles = readsFiles;
    this.connection = this.connect();
  }

  /** Threads share memory, which browsers allow only in an isolated page. */
  get threads(): number {
    return crossOriginIsolated ? this.wantedThreads : 1;
  }

  useThreads(threads: number): Promise<void> {
    return this.inTurn(async () => {
      if (threads === this.wantedThreads) return;
      this.wantedThreads = threads;
      this.connection.close();
    });
  }

  /** Drops the data that the engine holds, and gives its memory back. */
  release(): Promise<void> {
    return this.inTurn(async () => this.connection.close());
  }

  /** WebAssembly memory never shrinks, so this is also the peak since the engine started. */
  memoryBytes(): Promise<number> {
    return this.inTurn(() => this.live().call((worker) => worker.memoryBytes()));
  }

  ask<T extends Task>(inputs: Inputs, task: T, watch: Watch = {}): Promise<Responses[T["kind"]]> {
    const message = pack(inputs, task);
    return new Promise((resolve, reject) => {
      watch.signal?.throwIfAborted();
      watch.signal?.addEventListener("abort", () => reject(watch.signal?.reason));
      this.inTurn(() => send(this.live(), message, watch)).then(
        (response) => resolve(response as Responses[T["kind"]]),
        reject,
      );
    });
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }

  private live(): Connection {
    if (this.connection.closed) this.connection = this.connect();
    return this.connection;
  }

  private connect(): Connection {
    const poolThreads = this.threads > 1 ? this.threads : 0;
    return new Connection((worker, line, helpers) => worker.startEngine(this.core, line, helpers), {
      poolThreads,
      streamer: this.readsFiles && poolThreads > 0,
    });
  }
}

type Message = [request: string, files: File[], attached: File[]];

/** A file among the options travels beside the request, which names it. */
function pack({ id, files, choices }: Inputs, task: Task): Message {
  const request: Request = { inputs: id, roles: files.map(({ role }) => role), choices, task };
  const attached: File[] = [];
  const text = JSON.stringify(request, (_, value) => {
    if (!(value instanceof File)) return value;
    attached.push(value);
    return value.name;
  });
  return [text, files.map(({ file }) => file), attached];
}

async function send(connection: Connection, message: Message, watch: Watch) {
  watch.signal?.throwIfAborted();
  let progress: Progress = { stage: "", done: 0 };
  connection.listener = (signal) => {
    // Threads report on separate ports, so their messages may overtake one another.
    if (signal.kind === "advanced")
      progress = { ...progress, done: Math.max(progress.done, signal.done) };
    if (signal.kind === "stage") progress = { ...progress, stage: signal.name };
    watch.onProgress?.(progress);
  };

  let forcedStop: number | undefined;
  const cancel = () => {
    connection.cancelled?.fill(1);
    forcedStop = window.setTimeout(() => connection.close(), CANCEL_GRACE_MS);
  };
  connection.cancelled?.fill(0);
  watch.signal?.addEventListener("abort", cancel);
  try {
    const answer = await connection.call((worker) => worker.answer(...message));
    return (answer as { response: unknown }).response;
  } finally {
    watch.signal?.removeEventListener("abort", cancel);
    clearTimeout(forcedStop);
    connection.listener = undefined;
  }
}
