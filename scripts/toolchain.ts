// Gets the pinned Rust and the matching wasm-bindgen, and puts them first on PATH.

import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fromConda, inCache } from "./install.ts";
import { attempt, cache, fail, find, output, putFirstOnPath, root, run } from "./shell.ts";

const RUST = "1.96.0";
export const WASM_TARGET = "wasm32-unknown-unknown";

export function useToolchain(): void {
  putFirstOnPath(
    inCache(`rust-${RUST}`) ??
      rustFromRustup() ??
      rustFromConda() ??
      fail(`Rust ${RUST} could not be installed. Install rustup or micromamba, and try again.`),
  );
  putFirstOnPath(wasmBindgen());
}

function rustFromRustup(): string | null {
  if (!find("rustup")) return null;
  const parts = ["--component", "rust-src,clippy,rustfmt", "--target", WASM_TARGET];
  const install = ["toolchain", "install", RUST, "--profile", "minimal", "--no-self-update"];
  const listed = output("rustup", ["toolchain", "list"])?.includes(RUST);
  const present =
    listed && output("rustup", ["component", "list", "--installed", "--toolchain", RUST]);
  const complete = ["rust-src", "clippy", "rustfmt", WASM_TARGET].every((part) =>
    (present || "").includes(part),
  );
  if (!complete && !attempt("rustup", [...install, ...parts])) return null;
  const cargo = output("rustup", ["which", "--toolchain", RUST, "cargo"]);
  return cargo && dirname(cargo);
}

function rustFromConda(): string | null {
  const packages = ["rust", "rust-src", `rust-std-${WASM_TARGET}`].map((name) => `${name}=${RUST}`);
  return fromConda(`rust-${RUST}`, packages);
}

/** The command has to be of exactly the library's version. */
function wasmBindgen(): string {
  const lock = readFileSync(join(root, "Cargo.lock"), "utf8");
  const version = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(lock)?.[1];
  const folder = join(cache, `wasm-bindgen-${version}`);
  if (!existsSync(join(folder, "bin"))) {
    // Unoptimised, it installs minutes sooner and runs a few seconds longer.
    const crate = [`wasm-bindgen-cli@${version}`, "--bin", "wasm-bindgen", "--debug"];
    run("cargo", ["install", "--locked", ...crate, "--root", folder]);
  }
  return join(folder, "bin");
}
