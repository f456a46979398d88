// `npm test`: every check, the quickest first.

import { browserPath, firefoxPath } from "./browser.ts";
import { run } from "./shell.ts";
import { buildSite } from "./site.ts";
import { useToolchain } from "./toolchain.ts";
import { buildModule, cargoForWasm } from "./wasm.ts";

useToolchain();
const denyWarnings = ["--", "-D", "warnings"];

run("cargo", ["fmt", "--check"]);
run("biome", ["ci", "--error-on-warnings"]);
run("cargo", ["clippy", "--locked", "--all-targets", ...denyWarnings]);
// Not in the debug folder, whose build scripts would be rerun for each of the two targets in turn.
cargoForWasm("clippy", ["--profile", "web", ...denyWarnings]);
run("cargo", ["test", "--locked"]);

// The page's types include the module's bindings, so it is built before they are checked.
buildModule("web");
await buildSite();
for (const project of [".", "www", "www/service"]) run("tsc", ["--project", project]);
run("playwright", ["test", "--config", "tests/browser"], {
  CHROME: browserPath(),
  FIREFOX: firefoxPath(),
});
