// Compiles the core to WebAssembly, with its bindings, into www/generated.

import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { root, run } from "./shell.ts";
import { WASM_TARGET } from "./toolchain.ts";

export const generated = join(root, "www/generated");

/** The standard library is shipped without atomics, so it is rebuilt: an unstable Cargo feature. */
export function cargoForWasm(command: string, words: string[]): void {
  const target = [
    "--locked",
    "--package",
    "ogive",
    "--lib",
    "--target",
    WASM_TARGET,
    "-Zbuild-std=std,panic_abort",
  ];
  run("cargo", [command, ...target, ...words], { RUSTC_BOOTSTRAP: "1" });
}

export function buildModule(profile: "web" | "quick"): void {
  cargoForWasm("rustc", ["--profile", profile, "--crate-type", "cdylib"]);
  const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
  const module = join(target, WASM_TARGET, profile, "ogive.wasm");
  run("wasm-bindgen", [
    ...["--target", "web", "--omit-default-module-path", "--out-dir", generated, module],
    // Function names are for profiling; they are a tenth of the download.
    ...(profile === "web" ? ["--remove-name-section", "--remove-producers-section"] : []),
  ]);
  // The page imports the module as a URL, not as the exports that this file declares.
  rmSync(join(generated, "ogive_bg.wasm.d.ts"));
}
