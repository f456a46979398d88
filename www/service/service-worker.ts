// Serves the copy of the page that was kept for offline use, and adds the headers that isolate it.

import { cacheName, SHELL } from "./shell.ts";

declare const self: ServiceWorkerGlobalScope;

self.addEventListener("install", () => self.skipWaiting());

self.addEventListener("fetch", (event) => {
  const { scope } = self.registration;
  const { origin, pathname } = new URL(event.request.url);
  const address = origin + pathname.replace(/index\.html$/, "");
  // Other pages may live in the same folder, and isolation could break them.
  if (SHELL.some((name) => new URL(name, scope).href === address)) {
    event.respondWith(keptOrFetched(address, event.request).then(isolated));
  }
});

async function keptOrFetched(address: string, request: Request): Promise<Response> {
  const kept = await caches.match(address, { cacheName: cacheName(self.registration.scope) });
  // Asked afresh, or an agreed update could bring the old version back from the browser's cache.
  return kept ?? fetch(request, { cache: "no-cache" });
}

function isolated(response: Response): Response {
  if (response.type === "opaqueredirect") return response;
  const headers = new Headers(response.headers);
  headers.set("Cross-Origin-Opener-Policy", "same-origin");
  headers.set("Cross-Origin-Embedder-Policy", "require-corp");
  return new Response(response.body, { status: response.status, headers });
}
