// What becomes of the files that the user drops or picks.

import { addFiles, inputs } from "./data.ts";
import { DATA_SCREEN, goTo, replaceData } from "./navigation.ts";
import { awaited, baseName, filesOf, offer, PROJECT_ENDING, type Workspace } from "./project.ts";
import { started } from "./services.ts";
import { Slot } from "./slot.ts";
import { filesAtHand } from "./storage.ts";

/** The reading of a saved project. If it fails, the work on the page stays as it is. */
export const opening = new Slot<Workspace>();

const BUSY_MS = 20;
let sizing = Promise.resolve();

/**
 * A browser holds the page up while it first looks up a file's size, and there can be hundreds. So
 * this asks for them with pauses. Calls settle in the order in which they were made.
 */
export function lookUpSizes(files: File[]): Promise<void> {
  sizing = sizing.then(async () => {
    let paused = performance.now();
    for (const file of files) {
      void file.size;
      if (performance.now() - paused < BUSY_MS) continue;
      await new Promise((resume) => setTimeout(resume));
      paused = performance.now();
    }
  });
  return sizing;
}

export async function acceptFiles(files: File[]): Promise<void> {
  if (files.length === 0) return;
  await lookUpSizes(files);
  opening.set(null);
  const saved = files.find(({ name }) => name.toLowerCase().endsWith(PROJECT_ENDING));
  const waiting = awaited.value;
  const isWanted = ({ name }: File) =>
    waiting && filesOf(waiting.project).some((wanted) => baseName(wanted) === name);

  if (saved) {
    openProject(saved, files);
  } else if (waiting && files.some(isWanted)) {
    offer(waiting, files);
  } else if (isExample() || inputs.value.files.length === 0) {
    // The user's own files join those that are loaded, but are never mixed with an example.
    awaited.value = null;
    replaceData(files.map((file) => ({ file, role: null })));
  } else {
    goTo(DATA_SCREEN);
    addFiles(files);
  }
}

async function openProject(saved: File, beside: File[]): Promise<void> {
  const isOpen = await opening.fill(async () => {
    const { project, contents } = await started().display.openProject(saved);
    const names = filesOf(project).map(({ name }) => name);
    return {
      project,
      files: contents.map((bytes, index) => new File([bytes], names[index] ?? "")),
    };
  });
  const opened = opening.value.value;
  if (!isOpen || !opened) return;
  opening.set(null);
  offer(opened, [...beside, ...filesAtHand(opened.project)]);
}

function isExample(): boolean {
  const isLoaded = (file: File) => inputs.value.files.some((loaded) => loaded.file === file);
  return started().examples.some(({ expression }) => isLoaded(expression));
}
