// Installs and runs the programs that Ogive is timed against.

import { existsSync, readdirSync } from "node:fs";
import { extname, join } from "node:path";
import { fromConda, installFromDebian } from "../scripts/install.ts";
import { attempt, cache, output, putFirstOnPath, root } from "../scripts/shell.ts";
import type { CohortFiles } from "./cohorts.ts";

const folder = join(root, "bench/peers");

const DEBIAN_PACKAGES = [
  "libopenblas0-pthread",
  ...["data.table", "mclust", "mass", "fastcluster", "survival", "statmod", "gsa", "sn"].map(
    (name) => `r-cran-${name}`,
  ),
  ...["limma", "edger", "sva", "gsva"].map((name) => `r-bioc-${name}`),
];

/** For the peers that Debian lacks: installs one, and gives the program that runs its script. */
const OTHER_PEERS: Record<string, () => string> = {
  forest: () => join(fromConda("forest-peer", ["r-randomforestsrc=3.6"]) ?? "", "Rscript"),
  gsea: () => fromPyPi("gseapy==1.3.*"),
  limma: () => withCrate("limma-rust@0.1.0", "limma"),
  preranked: () => withCrate("rsfgsea@0.3.4", "rsfgsea"),
};

function fromPyPi(requirement: string): string {
  const environment = join(cache, "python-peers");
  const python = join(environment, "bin/python");
  if (!existsSync(python)) attempt("python3", ["-m", "venv", environment]);
  attempt(python, ["-m", "pip", "install", "--quiet", requirement]);
  return python;
}

function withCrate(crate: string, program: string): string {
  const peers = join(cache, "peers");
  if (!existsSync(join(peers, "bin", program)))
    attempt("cargo", ["install", "--root", peers, crate]);
  putFirstOnPath(join(peers, "bin"));
  return "Rscript";
}

export function installR(): void {
  if (!installFromDebian(DEBIAN_PACKAGES))
    console.log(`The peers need R and, by their Debian names: ${DEBIAN_PACKAGES.join(" ")}`);
}

/** A peer's script prints its seconds last. NaN if it cannot run here. */
export function peerSeconds(name: string, files: CohortFiles): number {
  const script = readdirSync(folder).find((file) => file === name + extname(file)) ?? "";
  const words = [join(folder, script), files.expression, files.samples, files.sets, files.ranks];
  const printed = output(OTHER_PEERS[name]?.() ?? "Rscript", words);
  return Number(printed?.split("\n").at(-1));
}
