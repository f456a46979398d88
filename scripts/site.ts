// Bundles the page into dist/: as a static site, and again as one file.

import { createHash } from "node:crypto";
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { dist, root } from "./shell.ts";

const bundle: BuildOptions = {
  absWorkingDir: root,
  bundle: true,
  format: "iife",
  minify: true,
  target: "es2022",
  logLevel: "warning",
};

const ownPoolHelper: Plugin = {
  name: "own-pool-helper",
  setup({ onResolve }) {
    onResolve({ filter: /workerHelpers\.js$/ }, () => ({ path: join(root, "www/worker/pool.ts") }));
  },
};

export async function buildSite(): Promise<void> {
  rmSync(dist, { recursive: true, force: true });
  // The page holds the worker's script as text, to start workers from a blob after the seal.
  await build({
    ...bundle,
    entryPoints: ["www/worker/main.ts"],
    outfile: "www/generated/worker.txt",
    plugins: [ownPoolHelper],
  });
  await build({ ...bundle, entryPoints: ["www/service/service-worker.ts"], outdir: dist });
  await build(page("file"));
  for (const name of ["index.html", "LICENSE", "CREDITS.md"])
    copyFileSync(join(root, name), join(dist, name));
  const whole = await singleFile();
  writeFileSync(join(dist, "ogive.html"), whole);
  // A kept copy of the page compares this with its own, to offer an update.
  writeFileSync(join(dist, "version.txt"), createHash("sha256").update(whole).digest("hex"));
}

/** The npm package's command, with all that it needs in one file. */
export async function buildServer(): Promise<void> {
  await build({
    ...bundle,
    entryPoints: ["scripts/serve.ts"],
    outfile: "bin/ogive-serve.js",
    platform: "node",
    format: "esm",
    // Bundled CommonJS modules still call `require` for Node's own.
    banner: {
      js: `#!/usr/bin/env node\nconst require = process.getBuiltinModule("module").createRequire(import.meta.url);`,
    },
  });
}

function page(assets: "file" | "dataurl"): BuildOptions {
  return {
    ...bundle,
    entryPoints: ["www/main.tsx"],
    outdir: dist,
    loader: { ".wasm": assets, ".woff2": assets, ".bin": assets, ".gz": assets, ".csv": assets },
    define: { SINGLE_FILE: String(assets === "dataurl") },
  };
}

async function singleFile(): Promise<string> {
  const { outputFiles } = await build({ ...page("dataurl"), write: false });
  const text = (ending: string) =>
    outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? "";
  const [script, style] = [text(".js"), text(".css")];
  const hash = (inline: string) =>
    `'sha256-${createHash("sha256").update(inline).digest("base64")}'`;
  return readFileSync(join(root, "index.html"), "utf8")
    .replace("script-src 'self'", `script-src ${hash(script)}`)
    .replace("style-src 'self'", `style-src ${hash(style)}`)
    .replace("connect-src 'self'", "connect-src data:")
    .replace('<link rel="stylesheet" href="main.css">', () => `<style>${style}</style>`)
    .replace('<script src="main.js"></script>', () => `<script>${script}</script>`);
}
