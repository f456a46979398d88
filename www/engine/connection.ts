// One running worker, with those that help it.

import { type Remote, transfer, wrap } from "comlink";
import script from "../generated/worker.txt";
import type { WorkerCalls } from "../worker/main.ts";
import type { Helpers, Line, Signal } from "../worker/protocol.ts";

const workerUrl = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));

type Start = (worker: Remote<WorkerCalls>, line: Line, helpers: Helpers) => Promise<unknown>;

/** The helpers to start beside a worker. */
interface Crew {
  poolThreads: number;
  streamer: boolean;
}

const ALONE: Crew = { poolThreads: 0, streamer: false };

export class Connection {
  /** Hears the progress of the call that is running. */
  listener: ((signal: Signal) => void) | undefined;
  /** Once true, the connection has to be replaced. */
  closed = false;
  readonly cancelled = crossOriginIsolated ? new Int32Array(new SharedArrayBuffer(4)) : null;

  private readonly workers: Worker[] = [];
  private readonly remote = this.startWorker();
  private readonly ports: MessagePort[] = [];
  /** A stopped worker answers nothing, so its callers are told from here. */
  private readonly waiting = new Set<(error: Error) => void>();
  private readonly started: Promise<unknown>;

  constructor(start: Start, crew = ALONE) {
    const helpers = this.startHelpers(crew);
    const line = this.openLine();
    this.started = start(this.remote, transfer(line, [line.port]), helpers);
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

  /** Stops the workers, which frees their memory. */
  close(reason = new Error("Cancelled.")): void {
    this.closed = true;
    for (const worker of this.workers) worker.terminate();
    for (const port of this.ports) port.close();
    for (const reject of this.waiting) reject(reason);
  }

  private startWorker(): Remote<WorkerCalls> {
    const worker = new Worker(workerUrl);
    worker.onerror = (event) => this.crashed(`of an error (${event.message})`);
    this.workers.push(worker);
    return wrap(worker);
  }

  /** They are started from here, because a driven Firefox often never starts a worker's worker. */
  private startHelpers(crew: Crew): Helpers {
    const helper = () => {
      const { port1, port2 } = new MessageChannel();
      void this.startWorker().answerOn(transfer(port1, [port1]));
      return port2;
    };
    const streamer = crew.streamer ? helper() : null;
    const pool = Array.from({ length: crew.poolThreads }, () => ({
      port: helper(),
      line: this.openLine(),
    }));
    return transfer({ streamer, pool }, [
      ...(streamer ? [streamer] : []),
      ...pool.flatMap(({ port, line }) => [port, line.port]),
    ]);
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
