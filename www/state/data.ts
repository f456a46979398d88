// The user's files, what was read from them, and how they are prepared.

import { batch, computed, signal } from "@preact/signals";
import type { InputFile, Inputs, Options } from "../engine/client.ts";
import type { Decision, PreparedOverview, Reading, Role } from "../engine/types.ts";
import { started } from "./services.ts";
import { Slot } from "./slot.ts";

export const inputs = signal<Inputs>({ id: 0, files: [], choices: {} });
/** The options that all analyses share, where they differ from the defaults. */
export const sharedOptions = signal<Options>({});
export const reading = new Slot<Reading>();
export const prepared = new Slot<PreparedOverview>();

export const overview = computed(() => reading.value.value?.data ?? null);

/** Settles when the files have been read. Preparing them goes on after that. */
export async function setInputs(files: InputFile[], choices: Inputs["choices"]): Promise<void> {
  const next = { id: inputs.value.id + 1, files, choices };
  batch(() => {
    inputs.value = next;
    prepared.set(null);
    if (files.length === 0) reading.set(null);
  });
  if (files.length > 0) await readFiles();
}

export async function readFiles(): Promise<void> {
  const current = inputs.value;
  const isRead = await reading.fill((watch) =>
    started().engine.ask(current, { kind: "read" }, watch),
  );
  if (inputs.value !== current) return;
  // What was read before is not about these files.
  if (!isRead) reading.value.value = null;
  prepare();
}

/** One change can remove another question, whose answer the core would then refuse. */
async function revise(files: InputFile[], choices: Inputs["choices"]): Promise<void> {
  await setInputs(files, choices);
  const failsWith = (answers: Inputs["choices"]) =>
    inputs.value.choices === answers && !!reading.value.value?.problem;
  const asked = choicesFor(decisions());
  if (!failsWith(choices) || Object.keys(asked).length === Object.keys(choices).length) return;
  await setInputs(files, asked);
  // The fault lies elsewhere, and stopped the reading before it came to those questions.
  if (failsWith(asked)) inputs.value = { id: inputs.value.id + 1, files, choices };
}

/** A file with the name of one that is loaded takes its place, as a corrected copy would. */
export function addFiles(added: File[], role: Role | null = null): Promise<void> {
  const { files, choices } = inputs.value;
  const kept = files.filter(({ file }) => added.every(({ name }) => name !== file.name));
  const all = [...kept, ...added.map((file) => ({ file, role }))];
  return revise(all, kept.length === files.length ? choices : choicesAboutFiles(kept));
}

export function removeFile(name: string): Promise<void> {
  const kept = inputs.value.files.filter(({ file }) => file.name !== name);
  return revise(kept, kept.length > 0 ? inputs.value.choices : {});
}

export function choose(decision: Decision, value: string): Promise<void> {
  const { files, choices } = inputs.value;
  // How a file is read decides which later questions exist, so their answers are dropped.
  const earlier = decisions().slice(0, decisions().indexOf(decision));
  const kept = "file" in decision.subject ? choicesFor(earlier) : choices;
  return revise(files, { ...kept, [decision.key]: value });
}

export function setSharedOptions(options: Options): void {
  sharedOptions.value = options;
  prepare();
}

export function excludedSamples(): string[] {
  return (sharedOptions.value.exclude as string[] | undefined) ?? [];
}

export function setExcluded(sample: string, excluded: boolean): void {
  const others = excludedSamples().filter((other) => other !== sample);
  const samples = excluded ? [...others, sample] : others;
  const options = withOption(sharedOptions.value, "exclude", samples);
  // The reason would otherwise be given for whichever sample is excluded next.
  setSharedOptions(samples.length > 0 ? options : withOption(options, "exclusion_reason", null));
}

/** Null or an empty list puts the option back to its default. */
export function withOption(options: Options, name: string, value: unknown): Options {
  const { [name]: _, ...others } = options;
  const unset = value === null || (Array.isArray(value) && value.length === 0);
  return unset ? others : { ...options, [name]: value };
}

/** Takes up a preparation that was cancelled, or that a crash cut short. */
export function ensurePrepared(): void {
  if (!prepared.value.value && !prepared.activity.value && !reading.activity.value) prepare();
}

function prepare(): void {
  prepared.set(null);
  if (!overview.value) return;
  const task = { kind: "prepare", options: sharedOptions.value } as const;
  prepared.fill((watch) => started().engine.ask(inputs.value, task, watch));
}

export function decisions(): Decision[] {
  return reading.value.value?.review.decisions ?? [];
}

function choicesAboutFiles(files: InputFile[]): Inputs["choices"] {
  const names = files.map(({ file }) => file.name);
  return choicesFor(
    decisions().filter(({ subject }) => "file" in subject && names.includes(subject.file)),
  );
}

function choicesFor(kept: Decision[]): Inputs["choices"] {
  const answers = Object.entries(inputs.value.choices);
  return Object.fromEntries(
    answers.filter(([key]) => kept.some((decision) => decision.key === key)),
  );
}
