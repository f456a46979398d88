// While a script is working, the page is redrawn once a second instead of at every step. Drawing
// takes a core from the engine, for screens that the script's next call replaces.

import { options } from "preact";

const REDRAW_MS = 1000;
/** A script that calls again within this is still working. */
const PAUSE_MS = 50;

let calls = 0;
let timer: ReturnType<typeof setTimeout> | undefined;
let waiting: (() => void) | undefined;

function redraw(): void {
  const render = waiting;
  waiting = undefined;
  clearTimeout(timer);
  render?.();
}

options.debounceRendering = (render) => {
  waiting = render;
  if (calls === 0) queueMicrotask(redraw);
  else timer = setTimeout(redraw, REDRAW_MS);
};

export function paced<Given extends unknown[], T>(call: (...given: Given) => Promise<T>) {
  return (...given: Given): Promise<T> => {
    calls++;
    return call(...given).finally(() => setTimeout(() => --calls === 0 && redraw(), PAUSE_MS));
  };
}
