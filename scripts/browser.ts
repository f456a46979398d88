// Finds or installs the browsers that tests and benchmarks drive.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { fromConda, installFromDebian, isRoot } from "./install.ts";
import { attempt, fail, find } from "./shell.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"];

export function browserPath(): string {
  const path =
    installed() ??
    fromPlaywright() ??
    (installFromDebian(["chromium", "fonts-liberation"]) ? installed() : null);
  return path ?? fail("No Chrome or Chromium was found. Install one, or set CHROME to its path.");
}

function installed(): string | null {
  const candidates = [process.env.CHROME, ...NAMES.map(find), chromium.executablePath()];
  return candidates.find((path) => path && existsSync(path)) ?? null;
}

function fromPlaywright(): string | null {
  attempt("playwright", ["install", "--no-shell", ...(isRoot ? ["--with-deps"] : []), "chromium"]);
  return installed();
}

export function firefoxPath(): string {
  const found = () => process.env.FIREFOX ?? find("firefox-esr") ?? find("firefox");
  const path = found() ?? (installFromDebian(["firefox-esr"]) ? found() : null);
  return (
    path ??
    firefoxFromConda() ??
    fail("No Firefox was found. Install it, or set FIREFOX to its path.")
  );
}

function firefoxFromConda(): string | null {
  const folder = fromConda("firefox", ["firefox"]);
  return folder && join(folder, "firefox");
}
