// A figure in pieces that are quick to show. A browser parses an SVG image on the page's own thread,
// at a cost for each element and for each byte of the PNGs inside it. It decodes a PNG elsewhere.

import type { Frame } from "../engine/types.ts";

export interface Layer {
  image: Blob;
  /** In fractions of the figure. */
  place: Frame;
}

const WHOLE: Frame = { left: 0, top: 0, width: 1, height: 1 };
/** In characters. A shorter image is not worth two more layers. */
const LONG_IMAGE = 100_000;
const END = "</svg>";

/**
 * From the bottom up. `svg` is as `src/figure/canvas.rs` writes it: each element starts a line, and
 * no image is in a group.
 */
export function layersOf(svg: string): Layer[] {
  const [root = "", ...lines] = svg.slice(0, svg.lastIndexOf(END)).split("\n");
  const clips = lines.filter((line) => line.startsWith("<clipPath"));
  const layers: Layer[] = [];
  let drawn: string[] = [];
  const flush = () => {
    const parts = [root, ...clips, joinDots(joinLines(drawn.join("\n"))), END];
    layers.push({ image: new Blob(parts, { type: "image/svg+xml" }), place: WHOLE });
    drawn = [];
  };
  for (const line of lines) {
    if (line.startsWith("<image") && line.length > LONG_IMAGE) {
      flush();
      layers.push(lifted(line, root));
    } else if (!line.startsWith("<clipPath")) {
      drawn.push(line);
    }
  }
  flush();
  return layers;
}

function lifted(element: string, root: string): Layer {
  const start = element.indexOf(",") + 1;
  const text = atob(element.slice(start, element.lastIndexOf('"')));
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);

  const [, across, down] = /viewBox="0 0 (\d+) (\d+)"/.exec(root) ?? [];
  const share = (name: string, whole?: string) =>
    Number(new RegExp(` ${name}="(.+?)"`).exec(element.slice(0, start))?.[1]) / Number(whole);
  const [left, width] = [share("x", across), share("width", across)];
  const [top, height] = [share("y", down), share("height", down)];
  return { image: new Blob([bytes], { type: "image/png" }), place: { left, top, width, height } };
}

/** Opaque lines of one style, such as a dendrogram's thousands, look the same as one path. */
function joinLines(svg: string): string {
  const RUN = /(<polyline (fill="none" opacity="1" [^>]*)points=)"[^"]*"\/>(?:\n\1"[^"]*"\/>)+/g;
  return svg.replace(RUN, (run, _, style) => {
    const strokes = Array.from(run.matchAll(/points="([^"]+)"/g), ([, points]) => `M${points}`);
    return `<path ${style}d="${strokes.join("")}"/>`;
  });
}

/** Dots of one style become the marks on the corners of one unseen line. They overlap as before. */
function joinDots(svg: string): string {
  const RUN =
    /<circle cx="\S+" cy="\S+" (r="\d+" [^>]* stroke="none"[^>]*>)(?:\n<circle cx="\S+" cy="\S+" \1){8,}/g;
  return svg.replace(RUN, (run, style: string, offset) => {
    const centres = Array.from(run.matchAll(/cx="(\S+)" cy="(\S+)"/g), ([, x, y]) => `${x},${y}`);
    const dot = `<circle ${style.replace(" opacity=", " fill-opacity=")}`;
    const marks = ["start", "mid", "end"].map((corner) => `marker-${corner}="url(#dot${offset})"`);
    return `<marker id="dot${offset}" markerUnits="userSpaceOnUse" overflow="visible">${dot}</marker>
      <polyline fill="none" ${marks.join(" ")} points="${centres.join(" ")}"/>`;
  });
}
