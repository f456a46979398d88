// A figure as a file: light, titled and at the size at which it reads best.

import type { ChartHandle } from "../../engine/display.ts";
import type { Frame, SizedFigure } from "../../engine/types.ts";

const PRINT_SCALE = 300 / 96;

export async function svgFile(
  chart: ChartHandle,
  { size }: SizedFigure,
  zoom: Frame | null,
): Promise<Blob> {
  const [width, height] = size;
  const picture = await chart.draw({
    width,
    height,
    theme: "light",
    standalone: true,
    zoom,
    selected: null,
  });
  return picture.svg;
}

/** With enough pixels for 300 dots an inch. */
export async function pngFile(
  chart: ChartHandle,
  figure: SizedFigure,
  zoom: Frame | null,
): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(await svgFile(chart, figure, zoom));
  await image.decode();
  const [width, height] = figure.size;
  const canvas = new OffscreenCanvas(
    Math.round(width * PRINT_SCALE),
    Math.round(height * PRINT_SCALE),
  );
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob({ type: "image/png" });
}
