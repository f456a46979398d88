import type { SizedFigure } from "../../engine/types.ts";

/** A figure that wants more than this gets a row to itself. */
const HALF_ROW = 700;

export function isWide({ size }: SizedFigure): boolean {
  return size[0] > HALF_ROW;
}
