// One visit keeps a copy of the app, and that version stays until the user agrees to another.

import { cacheName, SHELL } from "../service/shell.ts";

const VERSION = "version.txt";
const PATIENCE_MS = 1500;

const name = () => cacheName(new URL(".", location.href).href);

/** Null in the single file, and where the browser allows no storage. */
async function openCopy(): Promise<Cache | null> {
  try {
    return SINGLE_FILE ? null : await caches.open(name());
  } catch {
    return null;
  }
}

/** From the kept copy, or else from the host and into the copy. */
export async function fetchKept(url: string): Promise<Response> {
  const copy = await openCopy();
  const kept = await copy?.match(url);
  if (kept) return kept;
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} could not be loaded (${response.status}).`);
  // A full disk only costs the offline copy.
  await copy?.put(url, response.clone()).catch(() => {});
  return response;
}

/** Called once all else is kept, so that a copy that starts is a whole one. */
export async function keepShell(): Promise<void> {
  if (await openCopy()) await Promise.allSettled([VERSION, ...SHELL].map(fetchKept));
}

export async function hostHasUpdate(): Promise<boolean> {
  const kept = await (await openCopy())?.match(VERSION);
  if (!kept) return false;
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const latest = await fetch(VERSION, { cache: "no-cache", signal });
    return latest.ok && (await latest.text()) !== (await kept.text());
  } catch {
    return false;
  }
}

export async function takeUpdate(): Promise<void> {
  await caches.delete(name());
  location.reload();
}
