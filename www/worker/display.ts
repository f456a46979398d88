// The worker that draws and exports, so that charts stay live while an analysis runs.

import type { Catalog, Frame, Hotspot, Project, Table, Theme, View } from "../engine/types.ts";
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
import type { Line } from "./protocol.ts";

const WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

const charts = new Map<number, Chart>();

export const display = {
  startDisplay(module: WebAssembly.Module, [line]: [Line, ...Line[]]): void {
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
      const [svg, frame]: [string, Frame] = charts.get(id)?.draw(view) ?? ["", null];
      return { svg: new Blob([svg], { type: "image/svg+xml" }), frame };
    }),

  hotspotAt: (id: number, x: number, y: number) =>
    guarded((): Hotspot | null => charts.get(id)?.hotspotAt(x, y) ?? null),

  csv: (table: Table, rows: Uint32Array) =>
    guarded(() => new Blob(csvParts(table, rows), { type: "text/csv" })),

  workbook: (table: Table, rows: Uint32Array) =>
    guarded(() => new Blob(workbookParts(table, rows), { type: WORKBOOK })),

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
