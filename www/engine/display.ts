// The page's side of the worker that draws figures and writes files.

import { type Remote, transfer } from "comlink";
import type { Layer } from "../worker/layers.ts";
import type { WorkerCalls } from "../worker/main.ts";
import { rowNames } from "./columns.ts";
import { Connection } from "./connection.ts";
import { findingOf, type Run } from "./reports.ts";
import type { Catalog, Frame, Hotspot, Project, Table, Theme, View } from "./types.ts";

export interface Picture {
  svg: Blob;
  /** The area inside the axes. */
  frame: Frame;
}

/** A figure that the worker holds until it is released. */
export interface ChartHandle {
  draw(view: View): Promise<Picture>;
  /** The same picture, for the page to show without being held up. */
  drawInLayers(view: View): Promise<{ layers: Layer[]; frame: Frame }>;
  hotspotAt(x: number, y: number): Promise<Hotspot | null>;
  release(): void;
}

/** Sending copies, on the page's own thread, so a whole matrix goes in parts. */
const CELLS_AT_ONCE = 1e6;
const COLUMNS_AT_ONCE = 2000;

/** Gives what is left of the table. */
async function sendColumns(worker: Remote<WorkerCalls>, table: Table): Promise<Table> {
  const step = Math.min(Math.ceil(CELLS_AT_ONCE / rowNames(table).length), COLUMNS_AT_ONCE);
  for (let first = 0; first < table.columns.length; first += step)
    await worker.addColumns(table.columns.slice(first, first + step));
  return { ...table, columns: [] };
}

export class DisplayClient {
  private connection: Connection;
  private charts = 0;

  constructor(private readonly module: WebAssembly.Module) {
    this.connection = this.connect();
  }

  catalog(): Promise<Catalog> {
    return this.live().call((worker) => worker.catalog());
  }

  seriesColors(theme: Theme): Promise<string[]> {
    return this.live().call((worker) => worker.seriesColors(theme));
  }

  chart(figure: Uint8Array): ChartHandle {
    const id = ++this.charts;
    let holder: Connection | undefined;
    let isReleased = false;
    // A worker that replaces a crashed one has to be given the figure again.
    const holding = (): Connection => {
      if (isReleased) return this.live();
      if (holder !== this.live()) {
        holder = this.live();
        holder.call((worker) => worker.addChart(id, figure)).catch(() => {});
      }
      return holder;
    };
    // The crash may have been another figure's doing.
    const twice = <T>(work: (worker: Remote<WorkerCalls>) => Promise<T>): Promise<T> => {
      const first = holding();
      return first
        .call(work)
        .catch((error) => (first.closed ? holding().call(work) : Promise.reject(error)));
    };
    return {
      draw: (view) => twice((worker) => worker.draw(id, view)),
      drawInLayers: (view) => twice((worker) => worker.drawInLayers(id, view)),
      hotspotAt: (x, y) => holding().call((worker) => worker.hotspotAt(id, x, y)),
      release() {
        isReleased = true;
        holder?.call((worker) => worker.removeChart(id)).catch(() => {});
      },
    };
  }

  csv(table: Table, rows = Uint32Array.from(rowNames(table).keys())): Promise<Blob> {
    return this.apart(async (worker) => worker.csv(await sendColumns(worker, table), rows));
  }

  workbook(table: Table, rows: Uint32Array): Promise<Blob> {
    return this.apart(async (worker) => worker.workbook(await sendColumns(worker, table), rows));
  }

  /** Takes the image's pixels away from it. */
  png({ data: { buffer }, width, height }: ImageData): Promise<Blob> {
    const pixels = transfer(new Uint8Array(buffer), [buffer]);
    return this.apart((worker) => worker.png(pixels, width, height));
  }

  /** The table of `samples` and the names of `files` tell the core which ids to leave out. */
  report(
    runs: Run[],
    samples: Table | null,
    files: string[],
    withSampleIds: boolean,
  ): Promise<Blob> {
    return this.apart((worker) =>
      worker.report(runs.map(findingOf), samples, files, withSampleIds),
    );
  }

  saveProject({ project, files }: { project: Project; files: File[] }): Promise<Blob> {
    return this.apart((worker) => worker.saveProject(project, files));
  }

  /** There are no `contents` in a project that holds no data. */
  openProject(saved: File): Promise<{ project: Project; contents: Blob[] }> {
    return this.apart((worker) => worker.openProject(saved));
  }

  /** In a worker of its own, whose memory is given back afterwards: a file can be a whole matrix. */
  private async apart<T>(work: (worker: Remote<WorkerCalls>) => Promise<T>): Promise<T> {
    const connection = this.connect();
    try {
      return await connection.call(work);
    } finally {
      connection.close();
    }
  }

  private live(): Connection {
    if (this.connection.closed) this.connection = this.connect();
    return this.connection;
  }

  private connect(): Connection {
    return new Connection((worker, line) => worker.startDisplay(this.module, line));
  }
}
