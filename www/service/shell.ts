// What the page and its service worker agree on. `folder` is the address of the page's folder.

/** The files that the browser asks for before any of Ogive's code runs. */
export const SHELL = ["./", "main.js", "main.css"];

export function cacheName(folder: string): string {
  return `ogive ${folder}`;
}
