// Each lesson's settings and latest result, and the link that carries them. Nothing here reads or
// changes the user's files, results or options.

import { batch, effect, signal, untracked } from "@preact/signals";
import { EngineClient } from "../engine/client.ts";
import type { Entry, OptionSpec, Report } from "../engine/types.ts";
import { goTo, LESSONS_SCREEN, lessonAddress } from "./navigation.ts";
import { type Services, started } from "./services.ts";
import { messageOf } from "./slot.ts";

export type Settings = Record<string, string | number | boolean>;

const ID_PREFIX = "lesson-";
const NO_FILES = { id: 0, files: [], choices: {} };
/** Lessons are small, so a whole pool would only delay the first one. */
const SMALL_ENGINE = { mostThreads: 2, readsFiles: false };

export const lessons = signal<Lesson[]>([]);
/** Null shows the list of lessons. */
export const currentLesson = signal<Lesson | null>(null);
/** What is wrong with the link that was opened. */
export const linkProblem = signal<string | null>(null);

/** Apart from the main one, which would forget its data and may be busy for minutes. */
let engine: EngineClient | undefined;

export class Lesson {
  readonly name: string;
  readonly specs: OptionSpec[];
  readonly settings = signal<Settings>({});
  /** Stays until the next one is there. */
  readonly result = signal<{ options: Settings; report: Report } | null>(null);
  readonly failure = signal<string | null>(null);
  readonly isBusy = signal(false);
  /** Settings from a link, which the engine has yet to accept. */
  private linked: Settings | undefined;
  private updating = Promise.resolve();

  constructor(
    readonly entry: Entry,
    randomness: OptionSpec[],
  ) {
    this.name = entry.about.id.replace(ID_PREFIX, "");
    this.specs = [...entry.options, ...randomness];
    this.settings.value = defaultsOf(this.specs);
  }

  /** Defaults are spelled out, so that a later change of one does not change the lesson. */
  get address(): string {
    const pairs = Object.entries({ ...this.settings.value, version: started().catalog.version });
    const query = new URLSearchParams(pairs.map(([name, value]) => [name, String(value)]));
    return `${LESSONS_SCREEN}/${this.name}?${query}`;
  }

  change(changes: Settings): void {
    this.settings.value = { ...this.settings.value, ...changes };
    this.update();
  }

  /** A guess belongs to its sample, so it goes too. */
  resample(seed = 1 + Math.floor(Math.random() * 999_999)): void {
    this.change({ ...defaultsOf(this.specs.filter(({ kind }) => kind.type === "choice")), seed });
  }

  reset(): void {
    this.change(defaultsOf(this.entry.options));
  }

  follow(query: URLSearchParams): void {
    const settings = defaultsOf(this.specs);
    const { version } = started().catalog;
    for (const [name, text] of query) {
      const spec = this.specs.find((spec) => spec.name === name);
      if (spec) {
        settings[name] = typed(spec, text);
      } else if (name !== "version") {
        linkProblem.value = `The link sets "${name}", which this lesson does not have. That part was left out.`;
      } else if (text !== version) {
        linkProblem.value ??= `The link was made with Ogive ${text} and this is ${version}, so the numbers may differ.`;
      }
    }
    this.settings.value = this.linked = settings;
    this.update();
  }

  /** The result for the settings as they are now, as a file to hand in. */
  async report(): Promise<Blob> {
    await this.updating;
    const result = this.result.value;
    if (!result || this.failure.value) throw new Error("the lesson has no result.");
    return started().display.report(
      [{ analysis: this.entry.about.id, ...result }],
      null,
      [],
      false,
    );
  }

  private update(): void {
    if (!this.isBusy.value) this.updating = this.catchUp();
  }

  /** One request at a time, and of the changes that come meanwhile only the last. */
  private async catchUp(): Promise<void> {
    this.isBusy.value = true;
    let options: Settings | undefined;
    while (options !== this.settings.value) {
      options = this.settings.value;
      engine ??= new EngineClient(started().engine.core, SMALL_ENGINE);
      try {
        const task = { kind: "run", analysis: this.entry.about.id, options } as const;
        this.result.value = { options, report: await engine.ask(NO_FILES, task) };
        this.failure.value = null;
      } catch (error) {
        this.fail(options, messageOf(error));
      }
    }
    this.isBusy.value = false;
  }

  private fail(options: Settings, message: string): void {
    if (options !== this.linked) {
      this.failure.value = message;
    } else if (options === this.settings.value) {
      linkProblem.value = `The link cannot be used, so the lesson starts afresh. ${message}`;
      this.settings.value = defaultsOf(this.specs);
    }
  }
}

function defaultsOf(specs: OptionSpec[]): Settings {
  return Object.fromEntries(specs.map((spec) => [spec.name, spec.default])) as Settings;
}

/** Text that is not of the option's kind stays text, for the engine to refuse in its own words. */
function typed({ kind }: OptionSpec, text: string): Settings[string] {
  const word = text.trim().toLowerCase();
  if (kind.type === "switch" && /^(true|false)$/.test(word)) return word === "true";
  if (kind.type === "number" && word && Number.isFinite(Number(word))) return Number(word);
  return word;
}

/** Takes the lessons out of the catalog, so that the rest of the page sees analyses alone. */
export function setLessonsApart(services: Services): Services {
  const { catalog } = services;
  const isLesson = ({ about }: Entry) => about.topic === "Lessons";
  const entries = catalog.analyses.filter(isLesson);
  lessons.value = entries.map((entry) => new Lesson(entry, catalog.randomness));
  const analyses = catalog.analyses.filter((entry) => !isLesson(entry));
  return { ...services, catalog: { ...catalog, analyses } };
}

/** From now on, the lesson that is shown is the one in the address. */
export function followLessonLinks(): void {
  effect(() => {
    const address = lessonAddress.value;
    untracked(() => batch(() => show(address?.text)));
  });
}

function show(address: string | undefined): void {
  const [name = "", query] = address?.split("?") ?? [];
  const lesson = lessons.value.find((lesson) => lesson.name === name) ?? null;
  currentLesson.value = lesson;
  linkProblem.value =
    name && !lesson
      ? `The link names a lesson "${name}", and there is none. Pick one below.`
      : null;
  lesson?.follow(new URLSearchParams(query));
  if (address === undefined) engine?.release();
}

export function openLesson(lesson: Lesson): void {
  goTo(lesson.address);
}
