// Running other programs from the project's scripts.

import { spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import which from "which";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const dist = join(root, "dist");

/** Toolchains are large, so they are kept outside the checkout and shared between checkouts. */
export const cache =
  process.env.OGIVE_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "ogive");

type Variables = Record<string, string>;

/** Runs a program in the checkout, showing its output, and tells whether it succeeded. */
export function attempt(program: string, words: string[], variables: Variables = {}): boolean {
  const env = { ...process.env, ...variables };
  return spawnSync(program, words, { cwd: root, env, stdio: "inherit" }).status === 0;
}

export function run(program: string, words: string[], variables: Variables = {}): void {
  if (!attempt(program, words, variables)) fail(`This failed: ${program} ${words.join(" ")}`);
}

/** What a program prints, or null if it fails. */
export function output(program: string, words: string[]): string | null {
  const { status, stdout } = spawnSync(program, words, { cwd: root, encoding: "utf8" });
  return status === 0 ? stdout.trim() : null;
}

export function find(program: string): string | null {
  return which.sync(program, { nothrow: true });
}

export function putFirstOnPath(folder: string): void {
  process.env.PATH = `${folder}${delimiter}${process.env.PATH}`;
}

export function fail(message: string): never {
  console.error(message);
  process.exit(1);
}
