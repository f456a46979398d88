// What one feature costs on the command line.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { output, root, run } from "../../scripts/shell.ts";
import { Refusal } from "./feature.ts";

interface CommandCost {
  /** The whole process: reading, the analysis and writing. */
  seconds: number;
  /** NaN without GNU time. */
  megabytes: number;
}

const REFUSED = 2;
const TIMED_OUT = 124;

export function commandPath(): string {
  if (process.env.OGIVE) return resolve(process.env.OGIVE);
  const path = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "release/ogive");
  if (!existsSync(path)) run("cargo", ["build", "--release", "--locked"]);
  return path;
}

export function costOfCommand(program: string, words: string[], limit: number): CommandCost {
  // Stopping `time` would leave the command running, so there the limit is set inside it.
  const measured = ["--quiet", "--format=%M", "timeout", "--foreground", String(limit), program];
  const hasGnuTime = output("time", ["--format=", "timeout", "1", "true"]) !== null;
  const start = performance.now();
  const { status, stderr, error } = hasGnuTime
    ? spawnSync("time", [...measured, ...words], { encoding: "utf8" })
    : spawnSync(program, words, { encoding: "utf8", timeout: 1000 * limit });
  const seconds = (performance.now() - start) / 1000;
  if (status === TIMED_OUT || seconds >= limit) throw new Error(`over ${limit} s`);
  if (error) throw error;
  const lines = stderr.trim().split("\n");
  const kibibytes = hasGnuTime ? Number(lines.pop()) : Number.NaN;
  if (status === REFUSED) throw new Refusal(lines.at(-1));
  if (status !== 0) throw new Error(lines.join(" ") || `ended with ${status}`);
  return { seconds, megabytes: (kibibytes * 1024) / 1e6 };
}

/** Options, or paths by role, as flags. */
export function flagsOf(options: Record<string, unknown>): string[] {
  return Object.entries(options).flatMap(([name, given]) =>
    [given].flat().flatMap((value) => [`--${name.replaceAll("_", "-")}`, String(value)]),
  );
}
