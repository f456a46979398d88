// `npm run bench`: times each workload in the browser, beside its peer, and prints a table.
//
// After `--`: names of workloads to run only those, `--threads N`, `--no-peers`, `--no-build`.

import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import { browserPath } from "../scripts/browser.ts";
import { serve } from "../scripts/server.ts";
import { filesOf } from "./cohorts.ts";
import { type Timing, timeInPage } from "./page.ts";
import { installR, peerSeconds } from "./peers.ts";
import { workloads } from "./workloads.ts";

const FRESH_PAGES = 3;

const { values: flags, positionals: names } = parseArgs({
  allowPositionals: true,
  allowNegative: true,
  options: {
    threads: { type: "string", default: "2" },
    peers: { type: "boolean", default: true },
    build: { type: "boolean", default: true },
  },
});

if (flags.build) await import("../scripts/build.ts");
if (flags.peers) installR();
const { server, address } = await serve(0);
const browser = await chromium.launch({ executablePath: browserPath() });

console.log(
  "\n| Work | Size | Ogive, s | Peer | Peer, s | Ratio | Target | Memory, MB | Page blocked, ms |",
);
console.log("|---|---|--:|---|--:|--:|--:|--:|--:|");
for (const workload of workloads.filter(({ name }) => names.length === 0 || names.includes(name))) {
  const files = filesOf(workload.cohort);
  const timings: Timing[] = [];
  for (let page = 0; page < FRESH_PAGES; page++) {
    timings.push(await timeInPage(browser, address, workload, files, Number(flags.threads)));
  }
  const median = (key: keyof Timing) =>
    timings.map((timing) => timing[key]).sort((a, b) => a - b)[Math.floor(FRESH_PAGES / 2)] ??
    Number.NaN;
  const peer = flags.peers ? peerSeconds(workload.name, files) : Number.NaN;
  const cells = [
    workload.name,
    `${workload.cohort.genes.toLocaleString("en")} x ${workload.cohort.samples}`,
    median("seconds").toFixed(2),
    workload.peer,
    Number.isNaN(peer) ? "not run" : peer.toFixed(2),
    Number.isNaN(peer) ? "" : `${(peer / median("seconds")).toFixed(1)}x`,
    `${workload.target}x`,
    median("megabytes").toFixed(0),
    // Browsers report only tasks of 50 ms or more.
    median("blockedMs") || "< 50",
  ];
  console.log(`| ${cells.join(" | ")} |`);
}
await browser.close();
server.close();
