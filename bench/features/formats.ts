// A cohort's matrix in other formats, written once beside it.

import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { type Cohort, filesOf } from "../cohorts.ts";

interface Matrix {
  samples: string[];
  /** Each gene's id and values, with tabs between. */
  lines: string[];
}

type Format = (matrix: Matrix) => Iterable<[name: string, content: string | Buffer]>;

const tabbed = (...cells: (string | number | string[])[]) => cells.flat().join("\t");
const text = (...lines: (string | string[])[]) => `${lines.flat().join("\n")}\n`;
const quoted = (cell: string) => `"${cell}"`;
const annotated = (lines: string[], cells: string) =>
  lines.map((line) => line.replace("\t", `\t${cells}\t`));

const FORMATS = {
  tsv: ({ samples, lines }) => [["matrix.tsv", text(tabbed("gene", samples), lines)]],

  gzip: ({ samples, lines }) => [["matrix.tsv.gz", gzipSync(text(tabbed("gene", samples), lines))]],

  gct({ samples, lines }) {
    const size = tabbed(lines.length, samples.length);
    const header = tabbed("Name", "Description", samples);
    return [["matrix.gct", text("#1.2", size, header, annotated(lines, "simulated"))]];
  },

  geo({ samples, lines }) {
    const groups = samples.map((_, sample) =>
      quoted(`group: ${sample % 2 ? "treated" : "control"}`),
    );
    const series = text(
      tabbed("!Series_title", quoted("Simulated")),
      tabbed("!Sample_geo_accession", samples.map(quoted)),
      tabbed("!Sample_characteristics_ch1", groups),
      "!series_matrix_table_begin",
      tabbed(["ID_REF", ...samples].map(quoted)),
      lines.map((line) => line.replace(/^\w+/, quoted).replaceAll("NA", "null")),
      "!series_matrix_table_end",
    );
    return [["series_matrix.txt", series]];
  },

  featurecounts({ samples, lines }) {
    const alignments = samples.map((sample) => `aligned/${sample}.bam`);
    const header = tabbed("Geneid", "Chr", "Start", "End", "Strand", "Length", alignments);
    const exons = tabbed("chr1;chr1;chr1", "11869;12613;13221", "12227;12721;14409", "+;+;+", 1657);
    return [
      ["counts.txt", text("# Program:featureCounts v2.0.6", header, annotated(lines, exons))],
    ];
  },

  *"per-sample"({ samples, lines }) {
    const genes = lines.map((line) => line.slice(0, line.indexOf("\t")));
    const counts = lines.map((line) => Uint32Array.from(line.split("\t").slice(1), Number));
    for (const [column, sample] of samples.entries()) {
      const rows = genes.map((gene, row) => `${gene}\t${counts[row]?.[column]}`);
      yield [`${sample}.htseq.txt`, text(rows, tabbed("__no_feature", 1000))];
    }
  },
} satisfies Record<string, Format>;

export type FormatName = keyof typeof FORMATS;

export function writtenAs(format: FormatName, cohort: Cohort): string[] {
  const { expression } = filesOf(cohort);
  const folder = expression.replace(/\.csv$/, `-${format}`);
  if (!existsSync(folder)) {
    const rows = readFileSync(expression, "latin1").trimEnd().split("\n");
    const [header = "", ...lines] = rows.map((row) => row.split(",").join("\t"));
    mkdirSync(`${folder}.part`, { recursive: true });
    for (const [name, content] of FORMATS[format]({ samples: header.split("\t").slice(1), lines }))
      writeFileSync(join(`${folder}.part`, name), content);
    renameSync(`${folder}.part`, folder);
  }
  return readdirSync(folder).map((name) => join(folder, name));
}
