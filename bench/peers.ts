// Runs the programs that Ogive is timed against.

import { readdirSync } from "node:fs";
import { extname, join } from "node:path";
import { attempt, find, output, root } from "../scripts/shell.ts";
import type { CohortFiles } from "./cohorts.ts";

const folder = join(root, "bench/peers");
const INTERPRETERS: Record<string, string> = { ".R": "Rscript", ".py": "python3", ".sh": "bash" };

const DEBIAN_PACKAGES = [
  "libopenblas0-pthread",
  ...["data.table", "mclust", "mass", "fastcluster", "survival", "statmod"].map(
    (name) => `r-cran-${name}`,
  ),
  ...["limma", "edger", "sva", "gsva"].map((name) => `r-bioc-${name}`),
];

export function installPeers(): void {
  if (output("dpkg", ["--status", ...DEBIAN_PACKAGES]) !== null) return;
  if (process.getuid?.() === 0 && find("apt-get") && attempt("apt-get", ["update"])) {
    const install = ["install", "--yes", "--no-install-recommends", ...DEBIAN_PACKAGES];
    attempt("apt-get", install, { DEBIAN_FRONTEND: "noninteractive" });
  } else {
    console.log(
      `The peers need R with these packages, by their Debian names: ${DEBIAN_PACKAGES.join(" ")}`,
    );
  }
}

/** A peer's script prints its seconds last. NaN if it cannot run here. */
export function peerSeconds(name: string, files: CohortFiles): number {
  const script = readdirSync(folder).find((file) => file === name + extname(file)) ?? "";
  const words = [join(folder, script), files.expression, files.samples, files.sets];
  return Number(
    output(INTERPRETERS[extname(script)] ?? "", words)
      ?.split("\n")
      .at(-1),
  );
}
