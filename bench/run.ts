// `npm run bench`: times Ogive in the browser and prints tables. docs/speed.md has the options.

import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import { browserPath } from "../scripts/browser.ts";
import { serve } from "../scripts/server.ts";
import { compare } from "./comparison.ts";
import { printDownload } from "./download.ts";
import { commandPath } from "./features/command.ts";
import { timeFeatures } from "./features/table.ts";
import { scale } from "./scaling.ts";
import { workloads } from "./workloads.ts";

const { values: flags, positionals: names } = parseArgs({
  allowPositionals: true,
  allowNegative: true,
  options: {
    features: { type: "boolean", default: false },
    scaling: { type: "boolean", default: false },
    threads: { type: "string", default: "2" },
    pages: { type: "string", default: "3" },
    sizes: { type: "string", default: "small,usual" },
    cohort: { type: "string" },
    column: { type: "string", multiple: true, default: [] },
    limit: { type: "string", default: "20" },
    peers: { type: "boolean", default: true },
    command: { type: "boolean", default: true },
    build: { type: "boolean", default: true },
  },
});

if (flags.build) await import("../scripts/build.ts");
const { server, address } = await serve(0);
const browser = await chromium.launch({ executablePath: browserPath() });
const site = { browser, address, threads: Number(flags.threads) };
const isNamed = (name: string) => names.length === 0 || names.includes(name);
const chosen = workloads.filter(({ name }) => isNamed(name));

const hasFeatures = flags.features || flags.cohort !== undefined;
if (hasFeatures) {
  await timeFeatures(site, {
    sizes: flags.sizes.split(","),
    folder: flags.cohort,
    columns: flags.column,
    // A feature answers to its whole name and to each word of it.
    isWanted: (name) => [name, ...name.split(" ")].some(isNamed),
    limitSeconds: Number(flags.limit),
    command: flags.command ? commandPath() : null,
  });
}
if (flags.scaling) {
  if (chosen.length > 0) await scale(site, chosen, Number(flags.pages));
  if (isNamed("download")) printDownload();
}
if (!hasFeatures && !flags.scaling) await compare(site, chosen, Number(flags.pages), flags.peers);
await browser.close();
server.close();
