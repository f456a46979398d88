// Finds or installs the Chromium that tests and benchmarks drive.

import { existsSync } from "node:fs";
import { chromium } from "@playwright/test";
import { attempt, fail, find } from "./shell.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"];

export function browserPath(): string {
  const path = installed() ?? fromPlaywright() ?? fromDebian();
  return path ?? fail("No Chrome or Chromium was found. Install one, or set CHROME to its path.");
}

function installed(): string | null {
  const candidates = [process.env.CHROME, ...NAMES.map(find), chromium.executablePath()];
  return candidates.find((path) => path && existsSync(path)) ?? null;
}

const isRoot = process.getuid?.() === 0;

function fromPlaywright(): string | null {
  attempt("playwright", ["install", "--no-shell", ...(isRoot ? ["--with-deps"] : []), "chromium"]);
  return installed();
}

function fromDebian(): string | null {
  if (!isRoot || !find("apt-get")) return null;
  const install = ["install", "--yes", "--no-install-recommends", "chromium", "fonts-liberation"];
  if (attempt("apt-get", ["update"]))
    attempt("apt-get", install, { DEBIAN_FRONTEND: "noninteractive" });
  return installed();
}
