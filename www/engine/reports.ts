// The parts of a result that are shown.

import type { Options } from "./client.ts";
import type { Finding, Report } from "./types.ts";

/** A finished analysis. Its options name their files. */
export interface Run {
  analysis: string;
  options: Options;
  report: Report;
}

/** A table may be a whole matrix, of which a saved report shows a corner. */
const MOST_COLUMNS_TAKEN = 64;

/** The summary values that stand under the headline, each after its label. */
export function tilesOf({ summary }: Report): [string, string][] {
  return summary.flatMap(({ shown }) => (shown ? [shown] : []));
}

/** What a saved report takes of a run. */
export function findingOf({ analysis, options, report }: Run): Finding {
  const tables = report.tables.map((table) => ({
    table: { ...table, columns: table.columns.slice(0, MOST_COLUMNS_TAKEN) },
    columns: table.columns.length,
  }));
  return { ...report, analysis, options: JSON.stringify(options), tiles: tilesOf(report), tables };
}
