// npm runs this for `npm pack` and for an install from git, which need the built app, but also for
// `npm install` in the checkout, which does not. Plain JavaScript: it may run before tsx is there.

import { execSync } from "node:child_process";

const { npm_command: command, npm_config_local_prefix: project } = process.env;
const isInCheckout = project === process.cwd() && !process.env.npm_config_global;
if (!isInCheckout || command === "pack" || command === "publish") {
  // On standard error, because `npm pack` prints the tarball's name on standard output.
  execSync("npm run build --global=false", { stdio: ["ignore", 2, 2] });
}
