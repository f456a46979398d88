// Numbers as the page shows them. Files always have full precision.

import { cellsOf } from "../engine/columns.ts";
import type { Column, NumberStyle } from "../engine/types.ts";

const MISSING = "–";

const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

export function count(value: number): string {
  return whole.format(value);
}

export function counted(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** "a, b and c". */
export function list(items: string[]): string {
  return new Intl.ListFormat("en-GB").format(items);
}

export function cellText(column: Column, row: number): string {
  const cell = cellsOf(column)[row] ?? "";
  if (typeof cell === "string") return cell;
  const style = "number" in column.values ? column.values.number.style : "decimal";
  return Number.isNaN(cell) ? MISSING : numberText(cell, style).replaceAll("-", "−");
}

function numberText(value: number, style: NumberStyle): string {
  const size = Math.abs(value);
  if (size === Infinity) return value > 0 ? "∞" : "-∞";
  if (style === "integer") return count(value);
  if (style === "share") return `${(100 * value).toFixed(1)}%`;
  if (style === "p_value") {
    if (value === 0) return "<1e-300";
    return value < 0.001 ? value.toExponential(1) : value.toFixed(value < 0.01 ? 4 : 3);
  }
  if (value === 0) return "0";
  if (size < 0.001 || size >= 1e9) return value.toExponential(2);
  if (size >= 1000) return count(value);
  return value.toFixed(size < 1 ? 3 : 2);
}

export function fileSize(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function duration(seconds: number): string {
  return seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;
}
