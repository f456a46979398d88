// A figure as a file: light, titled, and at the size at which it reads best unless one is chosen.

import type { ChartHandle } from "../../engine/display.ts";
import type { Frame } from "../../engine/types.ts";
import { started } from "../../state/services.ts";
import { decoded } from "./image.ts";

const MM_AN_INCH = 25.4;
const CSS_PIXELS_AN_INCH = 96;
/** The core writes the same into the file. */
const DOTS_AN_INCH = 300;

/** Width and height in millimetres. */
export type Size = [number, number];

export function inMillimetres(cssPixels: number): number {
  return (cssPixels * MM_AN_INCH) / CSS_PIXELS_AN_INCH;
}

export function inDots(size: Size, anInch = DOTS_AN_INCH): [number, number] {
  const dots = (length: number) => Math.round((length * anInch) / MM_AN_INCH);
  return [dots(size[0]), dots(size[1])];
}

/** The figure is laid out for the size, so its text is equally large at any. */
export async function svgFile(chart: ChartHandle, size: Size, zoom: Frame | null): Promise<Blob> {
  const [width, height] = inDots(size, CSS_PIXELS_AN_INCH);
  const view = { width, height, theme: "light", standalone: true, zoom, selected: null } as const;
  const { svg } = await chart.draw(view);
  const [across, down] = size.map((length) => `${Number(length.toFixed(2))}mm`);
  // Whole pixels miss the size by a hair, which would leave a transparent edge.
  const physical = `width="${across}" height="${down}" preserveAspectRatio="none"`;
  const text = (await svg.text()).replace(`width="${width}" height="${height}"`, physical);
  return new Blob([text], { type: svg.type });
}

export async function pngFile(chart: ChartHandle, size: Size, zoom: Frame | null): Promise<Blob> {
  const image = await decoded(await svgFile(chart, size, zoom));
  const [width, height] = inDots(size);
  const canvas = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!canvas) throw new Error("This browser cannot draw so large an image. Save it as SVG.");
  canvas.fillStyle = "white";
  canvas.fillRect(0, 0, width, height);
  // Parsing, laying out and painting the figure each get a task, so that the page answers between.
  await nextTask();
  canvas.drawImage(image, 0, 0, width, height);
  await nextTask();
  return started().display.png(canvas.getImageData(0, 0, width, height));
}

function nextTask(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve));
}
