// `npm run build`. With `-- --quick`, the core is built incrementally, and keeps its function names.

import { buildServer, buildSite } from "./site.ts";
import { useToolchain } from "./toolchain.ts";
import { buildModule } from "./wasm.ts";

useToolchain();
buildModule(process.argv.includes("--quick") ? "quick" : "web");
await buildSite();
await buildServer();
