// Getting programs from Debian and from conda-forge.

import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt, cache, find, output } from "./shell.ts";

export const isRoot = process.getuid?.() === 0;

/** Tells whether the packages are there afterwards. Only root can install them. */
export function installFromDebian(packages: string[]): boolean {
  if (output("dpkg", ["--status", ...packages]) !== null) return true;
  if (!isRoot || !find("apt-get") || !attempt("apt-get", ["update"])) return false;
  const install = ["install", "--yes", "--no-install-recommends", ...packages];
  return attempt("apt-get", install, { DEBIAN_FRONTEND: "noninteractive" });
}

/** Written last, so that an interrupted installation is not taken for a whole one. */
const doneMark = (name: string) => join(cache, name, "installed");

/** The folder of programs of an environment that is already in the cache. */
export function inCache(name: string): string | null {
  return existsSync(doneMark(name)) ? join(cache, name, "bin") : null;
}

/** The same, made from `packages` if it is not there yet. */
export function fromConda(name: string, packages: string[]): string | null {
  if (inCache(name) || !find("micromamba")) return inCache(name);
  const prefix = join(cache, name);
  console.log(`Installing ${name} from conda-forge into ${prefix}`);
  rmSync(prefix, { recursive: true, force: true });
  const channel = ["--override-channels", "--channel", "conda-forge"];
  const create = ["create", "--yes", "--quiet", "--prefix", prefix, ...channel, ...packages];
  if (attempt("micromamba", create)) writeFileSync(doneMark(name), "");
  return inCache(name);
}
