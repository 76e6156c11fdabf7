// Keeps a copy of the page, so that it can be reloaded after the node that served it has stopped.
// The copy is used only then. The types of a worker clash with the DOM's, so a few are named here.

interface WorkerEvent extends Event {
  readonly request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

const cacheName = "busbar";
const files = ["./", "app.js", "style.css", "icon.svg"].map(
  (path) => new URL(path, location.href).href,
);

async function freshOrKept(request: Request): Promise<Response> {
  const cache = await caches.open(cacheName);
  const fresh = await fetch(request).catch(() => Response.error());
  if (!fresh.ok) return (await cache.match(request)) ?? fresh;
  await cache.put(request, fresh.clone());
  return fresh;
}

addEventListener("install", (event) => {
  (event as WorkerEvent).waitUntil(caches.open(cacheName).then((cache) => cache.addAll(files)));
});

addEventListener("fetch", (event) => {
  const { request } = event as WorkerEvent;
  if (files.includes(request.url.replace(/#.*/, "")))
    (event as WorkerEvent).respondWith(freshOrKept(request));
});

export {};
