// Adds the headers that isolate the page, for hosts that cannot be told to send them.

declare const self: ServiceWorkerGlobalScope;

self.addEventListener("install", () => self.skipWaiting());

self.addEventListener("fetch", (event) => {
  // Other pages may live in the same folder, and isolation could break them.
  const { origin, pathname } = new URL(event.request.url);
  const pages = [self.registration.scope, `${self.registration.scope}index.html`];
  if (event.request.mode === "navigate" && pages.includes(origin + pathname)) {
    event.respondWith(fetch(event.request).then(isolated));
  }
});

function isolated(response: Response): Response {
  if (response.type === "opaqueredirect") return response;
  const headers = new Headers(response.headers);
  headers.set("Cross-Origin-Opener-Policy", "same-origin");
  headers.set("Cross-Origin-Embedder-Policy", "require-corp");
  return new Response(response.body, { status: response.status, headers });
}

export {};
