// `window.ogive`: the page's own engine and state, for the console and for benchmarks.

import type { InputFile, Options, Watch } from "./engine/client.ts";
import { cellsOf } from "./engine/columns.ts";
import { parsed } from "./engine/json.ts";
import type { Entry, Report, Role, Table } from "./engine/types.ts";
import { analysisNamed, compute } from "./state/analyses.ts";
import { inputs, reading, sharedOptions } from "./state/data.ts";
import { goTo, replaceData } from "./state/navigation.ts";
import { lookUpSizes } from "./state/opening.ts";
import { paced } from "./state/pacing.ts";
import { clearSelection } from "./state/selection.ts";
import { services, started } from "./state/services.ts";

const ROLES: Role[] = ["expression", "samples", "sets", "ranks"];

export function scriptingInterface(ready: Promise<void>) {
  return {
    ready,

    get threads(): number {
      return services.value?.engine.threads ?? 0;
    },

    /** Each analysis, with its options. */
    get analyses(): Entry[] {
      return structuredClone(services.value?.catalog.analyses ?? []);
    },

    /** Replaces the loaded data. `choose` answers questions about the files. */
    load: paced(
      async (files: Partial<Record<Role, File | File[]>>, { choose, ...given }: Options = {}) => {
        await ready;
        const options = await withoutThreads(given);
        const loaded = inputFiles(files);
        await lookUpSizes(loaded.map(({ file }) => file));
        await started().engine.ask(inputs.value, { kind: "check", options });
        await replaceData(loaded, options, choose as Record<string, string> | undefined);
        if (inputs.value.files !== loaded) throw new Error("Other files took the place of these.");
        const problem = reading.error.value ?? reading.value.value?.problem;
        if (problem) throw new Error(problem);
        return reading.value.value?.review;
      },
    ),

    /** Runs an analysis, with the options of `load` unless `given` has others, and shows it. */
    run: paced(async (id: string, given: Options = {}, watch?: Watch) => {
      await ready;
      const own = await withoutThreads(given);
      const options = { ...sharedOptions.value, ...own };
      const result = await compute({ inputs: inputs.value, analysis: id, options }, watch);
      const analysis = analysisNamed(id);
      // In a later task, so that the script gets its result before the page draws it.
      setTimeout(() => {
        if (!analysis || result.recipe.inputs !== inputs.value) return;
        clearSelection();
        analysis.setOptions(own);
        analysis.result.set(result);
        goTo(id);
      });
      return forScripts(result.report);
    }),

    /** The engine's peak memory since it started, in bytes. */
    memory: (): Promise<number> => started().engine.memoryBytes(),
  };
}

function inputFiles(files: Partial<Record<string, File | File[]>>): InputFile[] {
  return Object.entries(files).flatMap(([name, given]) => {
    const role = ROLES.find((known) => known === name);
    if (!role) throw new Error(`There is no kind of file \`${name}\`. Choose ${ROLES.join(", ")}.`);
    return [given ?? []].flat().map((file) => {
      if (!(file instanceof File)) throw new Error(`\`${name}\` takes a File, or a list of them.`);
      return { file, role };
    });
  });
}

/** `threads` is a setting of the engine, not an option of a run. */
async function withoutThreads({ threads, ...options }: Options): Promise<Options> {
  if (threads !== undefined) {
    if (typeof threads !== "number" || !Number.isInteger(threads) || threads < 1 || threads > 64) {
      throw new Error(
        `The option \`threads\` takes a whole number from 1 to 64, not "${threads}".`,
      );
    }
    await started().engine.useThreads(threads);
  }
  return options;
}

function forScripts({ headline, summary, tables, notices, methods_file }: Report) {
  return {
    headline,
    summary: Object.fromEntries(summary.map(({ name, value }) => [name, value])),
    tables: Object.fromEntries(tables.map((table) => [table.name, columnsOf(table)])),
    notices: notices.map((notice) => ({ ...notice, items: parsed(notice.items) })),
    methods: methods_file,
  };
}

/** Plain arrays, copied when first read, so that a script that sorts one leaves the page's alone. */
function columnsOf(table: Table): Record<string, (string | number)[]> {
  const columns = {};
  for (const column of table.columns) {
    let copy: (string | number)[] | undefined;
    const get = () => (copy ??= [...cellsOf(column)]);
    Object.defineProperty(columns, column.name, { get, enumerable: true, configurable: true });
  }
  return columns;
}
