// Nothing can leave the page. Every request here is aimed at the test's own loopback host.

import { expect, open, openAnalysis, openExample, test } from "./support.js";

/** Tries each way of making a request, and settles once all have succeeded or failed. */
async function tryToLeak(base) {
  const ended = (target) =>
    new Promise((resolve) => {
      for (const type of ["load", "error", "close"]) target.addEventListener(type, resolve);
    });
  const element = (tag, properties) =>
    ended(document.body.appendChild(Object.assign(document.createElement(tag), properties)));
  const anywhere = {
    fetch: (url) => fetch(url, { method: "POST", body: "data" }),
    xhr: (url) => {
      const request = new XMLHttpRequest();
      request.open("GET", url);
      request.send();
      return ended(request);
    },
    socket: (url) => ended(new WebSocket(url.replace("http", "ws"))),
    events: (url) => ended(new EventSource(url)),
    module: (url) => import(url),
  };
  const inPage = {
    image: (src) => element("img", { src }),
    script: (src) => element("script", { src }),
    style: (href) => element("link", { rel: "stylesheet", href }),
    frame: (src) => element("iframe", { src }),
    beacon: (url) => navigator.sendBeacon(url, "data"),
    worker: (url) => void new Worker(url),
    service: (url) => navigator.serviceWorker.register(url),
  };
  const inWorker = { scripts: (url) => importScripts(url) };
  const ways = Object.entries({ ...anywhere, ...(globalThis.document ? inPage : inWorker) });
  await Promise.allSettled(ways.map(async ([name, leak]) => leak(`${base}/${name}`)));
  return ways.map(([name]) => `${new URL(base).pathname}/${name}`);
}

/** From the page and from each worker that can be spoken to: the pool's threads never idle. */
async function attemptedLeaks(page, origin) {
  const attempts = await page.evaluate(tryToLeak, `${origin}/leak/page`);
  for (const [index, worker] of page.workers().slice(0, 2).entries()) {
    attempts.push(...(await worker.evaluate(tryToLeak, `${origin}/leak/worker-${index}`)));
  }
  // A worker started by a worker, as the pool's are.
  const nested = async ([code, base]) => {
    const script = new Blob([`(${code})("${base}").then(postMessage)`]);
    const worker = new Worker(URL.createObjectURL(script));
    return new Promise((resolve) =>
      worker.addEventListener("message", ({ data }) => resolve(data)),
    );
  };
  attempts.push(
    ...(await page.workers()[0].evaluate(nested, [String(tryToLeak), `${origin}/leak/nested`])),
  );
  return attempts;
}

test("no request from the page or a worker reaches a server", async ({ app, host }) => {
  host.requests.length = 0;
  await openExample(app);
  await openAnalysis(app, "shapes");
  await expect(app.locator(".chart img").first()).toBeVisible();

  expect((await attemptedLeaks(app, host.origin)).length).toBeGreaterThan(25);
  // The browser itself checks the service worker for updates.
  expect(host.requests.filter((url) => !url.endsWith("/service-worker.js"))).toEqual([]);
});

test("with the seal off, the same requests do arrive", async ({ page, host }) => {
  await page.addInitScript(() => {
    const append = Element.prototype.append;
    Element.prototype.append = function (node) {
      if (node.httpEquiv !== "Content-Security-Policy") append.call(this, node);
    };
  });
  await open(page, host.url);

  const attempts = await attemptedLeaks(page, host.origin);
  // The policy that the page loads under already forbids these two.
  const expected = attempts.filter((path) => !/\/(image|frame)$/.test(path));
  await expect.poll(() => host.requests).toEqual(expect.arrayContaining(expected));
});
