// Threads need two response headers. Where the host sends none, the service worker adds them.

const RELOADED = "ogive-reloaded-for-threads";
const PATIENCE_MS = 3000;

/** Reloads the page at most once. If that does not help, Ogive runs on one thread. */
export async function startServiceWorker(): Promise<void> {
  if (SINGLE_FILE) return;
  try {
    if (!navigator.serviceWorker.controller) {
      await navigator.serviceWorker.register("service-worker.js");
      await Promise.race([navigator.serviceWorker.ready, timeout()]);
    }
    if (crossOriginIsolated) return sessionStorage.removeItem(RELOADED);
    // A frame is isolated only if its parent is.
    if (window !== top || sessionStorage.getItem(RELOADED)) return;
    sessionStorage.setItem(RELOADED, "yes");
  } catch {
    // Plain HTTP, private windows and some policies allow no service worker or no storage.
    return;
  }
  location.reload();
  await new Promise(() => {});
}

function timeout(): Promise<never> {
  return new Promise((_, reject) => setTimeout(reject, PATIENCE_MS));
}
