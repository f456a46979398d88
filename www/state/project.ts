// The whole workspace as a project, and back again.

import { signal } from "@preact/signals";
import type { Options } from "../engine/client.ts";
import type { NamedFile, OptionSpec, Project, Step } from "../engine/types.ts";
import { analyses, analysisNamed } from "./analyses.ts";
import { inputs, sharedOptions } from "./data.ts";
import { goTo, replaceData } from "./navigation.ts";
import { started } from "./services.ts";

export const PROJECT_ENDING = ".ogive";

export interface Workspace<Content = File> {
  project: Project;
  /** One for each of `filesOf(project)`. */
  files: Content[];
}

/** A project that waits for some of its files. */
export const awaited = signal<Workspace<File | undefined> | null>(null);

/** Results that are being computed again, and so still belong to the project. */
const reopened = new WeakSet<object>();

export function filesOf({ files, analyses }: Project): NamedFile[] {
  return [...files, ...analyses.flatMap(({ attached }) => attached)];
}

/** The command line names some files with their folders. */
export function baseName({ name }: NamedFile): string {
  return name.split(/[/\\]/).at(-1) ?? name;
}

export function workspace(holdsData = false): Workspace {
  const named = ({ name, size }: File): NamedFile => ({ name, size, role: null });
  const files = inputs.value.files.map(({ file }) => file);
  const steps = analyses.value.flatMap(({ entry, options, result }): Step[] => {
    const values = Object.values(options.value).flat();
    const run = !!result.value.value || (!!result.activity.value && reopened.has(result));
    if (!run && values.length === 0) return [];
    const attached = values.filter((value) => value instanceof File);
    files.push(...attached);
    const byName = mapValues(options.value, (value) =>
      value instanceof File ? value.name : value,
    );
    return [{ analysis: entry.about.id, options: byName, attached: attached.map(named), run }];
  });
  const project = {
    holds_data: holdsData,
    files: inputs.value.files.map(({ file, role }) => ({ ...named(file), role })),
    choices: inputs.value.choices,
    shared: sharedOptions.value,
    analyses: steps,
  };
  return { project, files };
}

/** Gives a waiting project those of `offered` that it names, and opens it once it has them all. */
export function offer({ project, files }: Workspace<File | undefined>, offered: File[]): void {
  const filled = filesOf(project).map((wanted, position) => {
    const namesakes = offered.filter(({ name }) => name === baseName(wanted));
    return files[position] ?? namesakes.find(({ size }) => size === wanted.size) ?? namesakes[0];
  });
  awaited.value = { project, files: filled };
  if (filled.every(Boolean)) reopen(awaited.value);
}

/** Files that are missing are left out, with the options that name them. */
export async function reopen({ project, files }: Workspace<File | undefined>): Promise<void> {
  const wantedScreen = location.hash.slice(1);
  const left = [...files];
  const cohort = project.files.flatMap(({ role }) => {
    const file = left.shift();
    return file ? [{ file, role }] : [];
  });
  const { preparation, randomness } = started().catalog;
  const shared = changedOnly(project.shared, [...preparation, ...randomness], {});
  const reading = replaceData(cohort, shared, project.choices);

  const toRun = project.analyses.flatMap((step) => {
    const attached = new Map<unknown, File | undefined>(
      step.attached.map(({ name }) => [name, left.shift()]),
    );
    const analysis = analysisNamed(step.analysis);
    if (!analysis) return [];
    const options = mapValues(step.options, (value) =>
      attached.has(value) ? attached.get(value) : value,
    );
    analysis.setOptions(changedOnly(options, analysis.entry.options, shared));
    return step.run && [...attached.values()].every(Boolean) ? [analysis] : [];
  });
  awaited.value = null;

  const shown = toRun.find(({ entry }) => entry.about.id === wantedScreen) ?? toRun[0];
  for (const analysis of new Set(shown ? [shown, ...toRun] : [])) {
    reopened.add(analysis.result);
    analysis.run().finally(() => reopened.delete(analysis.result));
  }
  if (shown) goTo(shown.entry.about.id);
  await reading;
}

/** Applies to each item of a list. What becomes undefined is dropped. */
function mapValues(options: Options, change: (value: unknown) => unknown): Options {
  const isKept = (value: unknown) => value !== undefined;
  const entries = Object.entries(options).map(([name, value]) => [
    name,
    Array.isArray(value) ? value.map(change).filter(isKept) : change(value),
  ]);
  return Object.fromEntries(entries.filter(([, value]) => isKept(value)));
}

/** A saved project spells its defaults out, and forms hold only what differs from them. */
function changedOnly(options: Options, specs: OptionSpec[], inherited: Options): Options {
  const differs = ([name, value]: [string, unknown]) => {
    const usual = inherited[name] ?? specs.find((spec) => spec.name === name)?.default;
    return value !== null && JSON.stringify(value) !== JSON.stringify(usual);
  };
  return Object.fromEntries(Object.entries(options).filter(differs));
}
