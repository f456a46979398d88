// Serves dist/ to this computer only.

import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import sirv from "sirv";
import { dist } from "./shell.ts";

/** Port 0 takes any free one. */
export async function serve(port: number): Promise<{ server: Server; address: string }> {
  const files = sirv(dist, {
    dev: true,
    setHeaders(response) {
      // With these the page has threads at once, without a reload.
      response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
      response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
    },
  });
  const server = createServer(files).listen(port, "127.0.0.1");
  await once(server, "listening");
  return { server, address: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` };
}
