// `npm run build`. With `-- --quick`, the core is built without link-time optimisation.

import { buildServer, buildSite } from "./site.ts";
import { useToolchain } from "./toolchain.ts";
import { buildModule } from "./wasm.ts";

useToolchain();
buildModule(process.argv.includes("--quick") ? "quick" : "release");
await buildSite();
await buildServer();
