// One running worker, with the threads that it has started.

import { type Remote, transfer, wrap } from "comlink";
import script from "../generated/worker.txt";
import type { WorkerCalls } from "../worker/main.ts";
import type { Line, Signal } from "../worker/protocol.ts";

export const workerScript = new Blob([script], { type: "text/javascript" });
const workerUrl = URL.createObjectURL(workerScript);

type Lines = [Line, ...Line[]];

export class Connection {
  /** Hears the progress of the call that is running. */
  listener: ((signal: Signal) => void) | undefined;
  /** Once true, the connection has to be replaced. */
  closed = false;
  readonly cancelled = crossOriginIsolated ? new Int32Array(new SharedArrayBuffer(4)) : null;

  private readonly worker = new Worker(workerUrl);
  private readonly remote = wrap<WorkerCalls>(this.worker);
  private readonly ports: MessagePort[] = [];
  /** A stopped worker answers nothing, so its callers are told from here. */
  private readonly waiting = new Set<(error: Error) => void>();
  private readonly started: Promise<unknown>;

  constructor(
    poolThreads: number,
    start: (worker: Remote<WorkerCalls>, lines: Lines) => Promise<unknown>,
  ) {
    this.worker.onerror = (event) => this.crashed(`of an error (${event.message})`);
    const lines: Lines = [
      this.openLine(),
      ...Array.from({ length: poolThreads }, () => this.openLine()),
    ];
    this.started = start(
      this.remote,
      transfer(
        lines,
        lines.map((line) => line.port),
      ),
    );
    this.started.catch((error) => this.crashed(`it could not start (${error})`));
  }

  call<T>(work: (worker: Remote<WorkerCalls>) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.closed) return reject(new Error("The worker has been stopped."));
      this.waiting.add(reject);
      this.started
        .then(() => work(this.remote))
        .then(resolve, reject)
        .finally(() => this.waiting.delete(reject));
    });
  }

  /** Stops the worker and its threads, which frees their memory. */
  close(reason = new Error("Cancelled.")): void {
    this.closed = true;
    this.worker.terminate();
    for (const port of this.ports) port.close();
    for (const reject of this.waiting) reject(reason);
  }

  private openLine(): Line {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }: MessageEvent<Signal>) =>
      data.kind === "crashed" ? this.crashed(data.cause) : this.listener?.(data);
    this.ports.push(port1);
    return { port: port2, cancelled: this.cancelled };
  }

  private crashed(cause: string): void {
    this.close(
      new Error(
        `The engine stopped because ${cause}. It has been restarted, and your files and results are intact.`,
      ),
    );
  }
}
