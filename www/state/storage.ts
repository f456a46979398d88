// What the browser remembers: the settings for as long as the tab lives, and data only on request.

import { effect, signal } from "@preact/signals";
import { createStore, del, get, set } from "idb-keyval";
import type { Project } from "../engine/types.ts";
import { inputs } from "./data.ts";
import { awaited, baseName, filesOf, offer, type Workspace, workspace } from "./project.ts";
import { started } from "./services.ts";

/** Copies of Ogive in different folders of one host keep apart. */
const KEY = `ogive:${location.pathname.replace(/index\.html$/, "")}`;
/** Says that there is something to look up, so that no database is made for anyone else. */
const HAS_KEPT = `${KEY}:kept`;
const store = () => createStore("ogive", "projects");

/** The project, with its data, that the user asked this browser to keep. */
export const kept = signal<Workspace | null>(null);

export async function keep(): Promise<void> {
  const { project, files } = workspace(true);
  // A stored `File` could still point at the disk, where it may change.
  const copy = async (file: File) =>
    new File([await new Response(file.stream()).blob()], file.name);
  const copied = { project, files: await Promise.all(files.map(copy)) };
  localStorage.setItem(HAS_KEPT, "yes");
  await set(KEY, copied, store());
  kept.value = copied;
}

export async function erase(): Promise<void> {
  await del(KEY, store());
  localStorage.removeItem(HAS_KEPT);
  kept.value = null;
}

/** The files that a project can have without asking for them: those of the same name and size. */
export function filesAtHand(project: Project): File[] {
  const all = [
    ...inputs.value.files.map(({ file }) => file),
    ...(kept.value?.files ?? []),
    ...started().examples.flatMap(({ expression, samples }) => [expression, samples]),
  ];
  const wanted = filesOf(project);
  return all.filter(({ name, size }) =>
    wanted.some((file) => baseName(file) === name && file.size === size),
  );
}

/** Takes up where the tab was before a reload or a crash, and keeps the settings from then on. */
export async function resume(): Promise<void> {
  try {
    if (localStorage.getItem(HAS_KEPT)) kept.value = (await get(KEY, store())) ?? null;
    const project: Project | null = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
    if (project) offer({ project, files: [] }, filesAtHand(project));
  } catch {
    // Some policies allow no storage. The page then works without it.
  }
  effect(() => {
    const { project } = awaited.value ?? workspace();
    try {
      if (project.files.length + project.analyses.length === 0) sessionStorage.removeItem(KEY);
      else sessionStorage.setItem(KEY, JSON.stringify(project));
    } catch {
      // As above.
    }
  });
}
