// The worker that draws and exports, so that charts stay live while an analysis runs.

import type {
  Catalog,
  Column,
  Frame,
  Hotspot,
  Project,
  Table,
  Theme,
  View,
} from "../engine/types.ts";
import {
  Chart,
  catalog,
  csvParts,
  openProject,
  pngParts,
  reportHtml,
  saveProject,
  seriesColors,
  workbookParts,
} from "../generated/ogive.js";
import { guarded, instantiate } from "./host.ts";
import { layersOf } from "./layers.ts";
import type { Line } from "./protocol.ts";

const WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

const charts = new Map<number, Chart>();
/** The columns of the one table that this worker was started to write. */
const columns: Column[] = [];

function drawing(id: number, view: View): [svg: string, frame: Frame] {
  const chart = charts.get(id);
  // A string, as the core throws to refuse.
  if (!chart) throw "This figure cannot be drawn.";
  return chart.draw(view);
}

export const display = {
  startDisplay(module: WebAssembly.Module, line: Line): void {
    instantiate(module, line);
  },

  catalog: (): Catalog => catalog(),

  seriesColors: (theme: Theme): string[] => seriesColors(theme),

  addChart: (id: number, figure: Uint8Array) =>
    guarded(() => void charts.set(id, Chart.of(figure))),

  removeChart(id: number): void {
    charts.get(id)?.free();
    charts.delete(id);
  },

  draw: (id: number, view: View) =>
    guarded(() => {
      const [svg, frame] = drawing(id, view);
      return { svg: new Blob([svg], { type: "image/svg+xml" }), frame };
    }),

  drawInLayers: (id: number, view: View) =>
    guarded(() => {
      const [svg, frame] = drawing(id, view);
      return { layers: layersOf(svg), frame };
    }),

  hotspotAt: (id: number, x: number, y: number) =>
    guarded((): Hotspot | null => charts.get(id)?.hotspotAt(x, y) ?? null),

  addColumns(more: Column[]): void {
    for (const column of more) columns.push(column);
  },

  csv: (table: Table, rows: Uint32Array) =>
    guarded(() => new Blob(csvParts({ ...table, columns }, rows), { type: "text/csv" })),

  workbook: (table: Table, rows: Uint32Array) =>
    guarded(() => new Blob(workbookParts({ ...table, columns }, rows), { type: WORKBOOK })),

  png: (pixels: Uint8Array, width: number, height: number) =>
    guarded(() => new Blob(pngParts(pixels, width, height), { type: "image/png" })),

  report: (findings: unknown[], samples: Table | null, files: string[], withSampleIds: boolean) =>
    guarded(
      () => new Blob([reportHtml(findings, samples, files, withSampleIds)], { type: "text/html" }),
    ),

  saveProject: (project: Project, files: File[]) =>
    guarded(() => new Blob(saveProject(JSON.stringify(project), files))),

  openProject: (saved: File) =>
    guarded(() => {
      const [project, ...parts] = openProject(saved) as [Project, ...BlobPart[][]];
      return { project, contents: parts.map((content) => new Blob(content)) };
    }),
};
