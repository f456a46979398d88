// Generated from the Rust types: UPDATE=1 cargo test --test page_types

import type { Json } from "./json.ts";

export type About = { 
/**
 * The command's name, and the id in scripts.
 */
id: string, topic: Topic, 
/**
 * Two or three words, for menus.
 */
title: string, 
/**
 * The question that it answers, as the user would ask it.
 */
question: string, 
/**
 * A few plain lines on what it does, what it assumes and how to read it.
 */
explanation: string, };

export type Alternative = { value: string, label: string, };

export type Catalog = { version: string, 
/**
 * With the lessons, which the page sets apart by their topic.
 */
analyses: Array<Entry>, preparation: Array<OptionSpec>, randomness: Array<OptionSpec>, };

export type Choice = { value: string, label: string, help: string, };

export type Column = { 
/**
 * The header in files and the key in scripts.
 */
name: string, 
/**
 * The header in the page.
 */
label: string, 
/**
 * A sentence on how to read the column; may be empty.
 */
help: string, values: Values, };

export type ColumnKind = "number" | "category" | "date" | "text";

export type ColumnOverview = { name: string, kind: ColumnKind, 
/**
 * Every value that is present is a number, whatever the kind.
 */
numeric: boolean, 
/**
 * Its distinct values, in order.
 */
levels: Array<string>, missing: number, 
/**
 * The range of its numbers, or its values with their counts.
 */
description: string, };

export type DataOverview = { genes: number, scale: ScaleEvidence, 
/**
 * The top left corner of the matrix, as it was read.
 */
preview: Table, 
/**
 * Every sample, with its row of the sample sheet.
 */
samples: Table, columns: Array<ColumnOverview>, 
/**
 * The survival outcomes that were recognised, best first.
 */
endpoints: Array<Endpoint>, };

/**
 * A guess that the user may change, or a question that they have to answer.
 */
export type Decision = { 
/**
 * Short and stable, since users type it: `topic:subject`, such as `type:batch`.
 */
key: string, 
/**
 * The file or sample column that it is about, beside which the page shows it.
 */
subject: Subject, 
/**
 * Such as "Which value of \"status\" means that the event happened?"
 */
question: string, alternatives: Array<Alternative>, 
/**
 * The value in use. `None` while the evidence is unclear and the user has not said.
 */
chosen: string | null, };

/**
 * A time and a status that belong together.
 */
export type Endpoint = { 
/**
 * Such as "Overall survival".
 */
label: string, 
/**
 * The name of the column to read with [`SampleColumn::as_numbers`].
 */
time: string, 
/**
 * The name of the column to read with [`SampleColumn::as_events`].
 */
event: string, unit: TimeUnit | null, };

/**
 * An analysis with its type erased.
 */
export type Entry = { about: About, options: Array<OptionSpec>, needs_expression: boolean, };

/**
 * The first columns of a table.
 */
export type Excerpt = { table: Table, 
/**
 * In the whole table.
 */
columns: number, };

export type FileSummary = { name: string, 
/**
 * `None` if the file is not used or could not be recognised.
 */
role: Role | null, 
/**
 * Such as "Comma-separated text, gzipped: 20,531 genes by 154 samples".
 */
description: string, };

export type Finding = { analysis: string, 
/**
 * Its own and the shared ones.
 */
options: string, headline: string, 
/**
 * The summary values that are shown, each after its label.
 */
tiles: Array<[string, string]>, notices: Array<Notice>, preparation: Array<Notice>, figures: Array<SizedFigure>, tables: Array<Excerpt>, methods: Array<string>, references: Array<string>, };

export type Frame = { left: number, top: number, width: number, height: number, };

export type GeneReport = { 
/**
 * The id of the gene, which may have been asked for by another of its names.
 */
gene: string | null, headline: string, figures: Array<SizedFigure>, tables: Array<Table>, notices: Array<Notice>, };

/**
 * The mark under the pointer.
 */
export type Hotspot = { 
/**
 * Its bounds, in CSS pixels.
 */
bounds: Frame, label: string, 
/**
 * Names and values to show under the label, such as `("PC1", "12.4")`.
 */
facts: Array<[string, string]>, link: Link, };

export type Level = "info" | "warning";

/**
 * What a click on a labelled mark does.
 */
export type Link = "none" | "gene" | "sample" | { "filter": string };

export type NamedFile = { name: string, size: number, role: Role | null, };

/**
 * What an option's text names.
 */
export type Names = "any_column" | "number_column" | "category_column" | "gene" | "sample" | "file";

export type Notice = { level: Level, 
/**
 * A whole sentence. It holds counts; ids belong in `items`.
 */
text: string, 
/**
 * The genes, samples or columns concerned, which the user can unfold.
 */
items: Json<string[]>, };

/**
 * How the page rounds a number. Files always have full precision.
 */
export type NumberStyle = "decimal" | "integer" | "p_value" | "share";

export type OptionKind = { "type": "switch" } | { "type": "choice", choices: Array<Choice>, } | { "type": "number", whole: boolean, min: number | null, max: number | null, } | { "type": "text", names: Names | null, };

export type OptionSpec = { name: string, label: string, help: string, kind: OptionKind, 
/**
 * The option takes a list of values of its kind.
 */
list: boolean, default: string | number | boolean | string[] | null, advanced: boolean, 
/**
 * There is no default, and the analysis cannot run without it.
 */
needed: boolean, 
/**
 * The option whose column holds the values that this one can take.
 */
levels_of: string | null, 
/**
 * What a file option takes in place of a file.
 */
built_in: Array<Choice>, 
/**
 * The value with which the analysis is shown on the page's example, if not the default.
 */
in_example: string | number | boolean | string[] | null, 
/**
 * Left unset, the option is worked out from the data.
 */
guessed: boolean, 
/**
 * The option says or depends on what is analysed in place of, or about, the chosen genes.
 */
of_subject: boolean, };

export type PreparedOverview = { 
/**
 * The genes that were kept, with their symbols where the ids are something else.
 */
genes: Table, samples: number, scale: Scale, steps: Array<Notice>, };

/**
 * A table that other analyses can take as input. It is handed on as the file that it is saved as.
 */
export type Product = { "kind": "matrix", table: string, sheet: string | null, } | { "kind": "columns", table: string, columns: Array<string>, } | { "kind": "ranks", table: string, column: string, };

/**
 * Part of the saved format: a change here needs a new format number and a migration.
 */
export type Project = { 
/**
 * The saved file has the content of every file, and not only its name.
 */
holds_data: boolean, 
/**
 * The cohort.
 */
files: Array<NamedFile>, choices: Record<string, string>, 
/**
 * The preparation and the seed.
 */
shared: Record<string, unknown>, analyses: Array<Step>, };

export type Reading = { review: Review, 
/**
 * Why the files cannot be used as they are.
 */
problem: string | null, data: DataOverview | null, };

export type Report = { headline: string, summary: Array<SummaryValue>, tables: Array<Table>, figures: Array<SizedFigure>, notices: Array<Notice>, 
/**
 * What was done to the data first.
 */
preparation: Array<Notice>, products: Array<Product>, 
/**
 * Paragraphs for a paper's methods section.
 */
methods: Array<string>, references: Array<string>, 
/**
 * `methods` and `references` as one Markdown document.
 */
methods_file: string, 
/**
 * A gene can be asked for with [`Engine::detail`](super::Engine::detail).
 */
has_details: boolean, 
/**
 * R has the method, so [`Engine::r_bundle`](super::Engine::r_bundle) can be asked.
 */
has_r_script: boolean, };

export type Request = { 
/**
 * See [`Inputs::id`](super::Inputs::id).
 */
inputs: number, 
/**
 * One for each file.
 */
roles: Array<Role | null>, choices: Record<string, string>, task: Task, };

export type Review = { 
/**
 * One for each source, in the same order.
 */
files: Array<FileSummary>, decisions: Array<Decision>, 
/**
 * All that was dropped, merged, recoded or left unmatched.
 */
notices: Array<Notice>, };

/**
 * What a file is used as.
 */
export type Role = "expression" | "samples" | "sets" | "ranks";

/**
 * What a row stands for, which decides what a click on it does.
 */
export type RowKind = "genes" | "samples" | "sets" | "other";

export type Scale = "counts" | "linear" | "log";

/**
 * What a file's format and values say about its scale.
 */
export type ScaleEvidence = { 
/**
 * `None` when the evidence is unclear, so that the user has to say.
 */
scale: Scale | null, 
/**
 * A sentence for the user, such as "The values are whole numbers and column sums differ."
 */
reason: string, };

/**
 * A figure with the size, in CSS pixels, at which it reads best.
 */
export type SizedFigure = { figure: { name: string, title: string, caption: string, bytes: Uint8Array }, size: [number, number], };

/**
 * One analysis, as it was set up.
 */
export type Step = { analysis: string, options: Record<string, unknown>, 
/**
 * The files that `options` name.
 */
attached: Array<NamedFile>, 
/**
 * False if it was set up but had no result.
 */
run: boolean, };

export type Subject = { "file": string } | { "column": string };

export type SummaryValue = { 
/**
 * The key in `summary.json` and in scripts.
 */
name: string, value: number | string | boolean | null, 
/**
 * The label and the rounded value, for the few values that the page shows under the headline.
 */
shown: [string, string] | null, };

export type Table = { 
/**
 * The key in scripts and the stem of the file name. The main table is `results`.
 */
name: string, title: string, rows: RowKind, 
/**
 * The first column names the row.
 */
columns: Array<Column>, };

export type Task = { "kind": "check", options: Record<string, unknown>, } | { "kind": "read" } | { "kind": "prepare", options: Record<string, unknown>, } | { "kind": "run", analysis: string, options: Record<string, unknown>, } | { "kind": "detail", analysis: string, options: Record<string, unknown>, gene: string, } | { "kind": "r_bundle", analysis: string, options: Record<string, unknown>, };

export type Theme = "light" | "dark";

export type TimeUnit = "days" | "weeks" | "months" | "years";

/**
 * The heading under which the page lists an analysis.
 */
export type Topic = "Quality and overview" | "Distributions" | "Survival" | "Differential expression" | "Gene sets" | "Time to diagnosis" | "Projections and groups" | "Simulations" | "Lessons";

export type Values = { "text": Json<string[]> } | { "category": { levels: Array<string>, codes: Json<(number | null)[]>, } } | { "number": { bytes: Uint8Array, style: NumberStyle, } };

export type View = { 
/**
 * In CSS pixels.
 */
width: number, height: number, theme: Theme, 
/**
 * For a file: an opaque background and the title. The page shows the title itself.
 */
standalone: boolean, 
/**
 * The part to show, as fractions of the whole plot from its top left corner.
 */
zoom: Frame | null, 
/**
 * The label of a mark to single out, such as the gene that is selected in the table.
 */
selected: string | null, };
