// The table of workloads beside their peers.

import { filesOf } from "./cohorts.ts";
import { fixed, printHeadings, printRow, sizeText } from "./markdown.ts";
import { blockedText, type Site } from "./page.ts";
import { installR, peerSeconds } from "./peers.ts";
import { medianTiming } from "./timing.ts";
import type { Workload } from "./workloads.ts";

export async function compare(
  site: Site,
  workloads: Workload[],
  pages: number,
  withPeers: boolean,
) {
  if (withPeers) installR();
  printHeadings([
    ...["Work", "Size", "Ogive, s:", "Peer", "Peer, s:", "Ratio:", "Target:"],
    ...["Memory, MB:", "Page blocked, ms:"],
  ]);
  for (const workload of workloads) {
    const { seconds, megabytes, blockedMs } = await medianTiming(site, workload, pages);
    const peer = withPeers ? peerSeconds(workload.name, filesOf(workload.cohort)) : Number.NaN;
    printRow([
      workload.name,
      sizeText(workload.cohort),
      fixed(seconds, 3),
      workload.peer,
      fixed(peer, 2) || "not run",
      fixed(peer / seconds, 1, "x"),
      `${workload.target}x`,
      fixed(megabytes, 0),
      blockedText(blockedMs),
    ]);
  }
}
