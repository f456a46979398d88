// `ogive-serve`, the command of the npm package.

import { serve } from "./server.ts";
import { fail } from "./shell.ts";

const port = Number(process.env.PORT || 5173);
const { address } = await serve(port).catch((error) =>
  fail(`Port ${port} cannot be used (${error.message}). Set PORT to another.`),
);
console.log(`Ogive is running at ${address}`);
