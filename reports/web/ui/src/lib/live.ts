import { Signal } from "./signal";

/** Counts up whenever what the API returns may have changed. */
const revision = new Signal(0);

/** How far reading is behind the logs. */
export const lag = new Signal({ files: 0, bytes: 0 });

/** Whether the server was started with --terminal. */
export const hasTerminal = new Signal(false);

export const isOffline = new Signal(false);

/** Loads every report on the page again. */
export function refresh() {
  revision.value++;
}

/**
 * Calls load now and delayMs after each change, until the returned function is called.
 * Changes that come during a load are met by one more, so a busy log cannot starve the page.
 */
export function followRevisions(load: (signal: AbortSignal) => Promise<void>, delayMs = 0): () => void {
  const abort = new AbortController();
  let isLoading = false;

  const update = async (waitMs = delayMs) => {
    if (isLoading) return;
    isLoading = true;
    if (waitMs) await new Promise((resolve) => setTimeout(resolve, waitMs));
    const asked = revision.value;
    await load(abort.signal);
    isLoading = false;
    if (!abort.signal.aborted && revision.value !== asked) update();
  };
  update(0);
  const unsubscribe = revision.subscribe(update);
  return () => {
    abort.abort();
    unsubscribe();
  };
}

/**
 * Follows the server's events while the page is visible. A hidden page lets go,
 * since a browser allows only six connections to one host.
 */
export function followChanges() {
  let events: EventSource | undefined;
  let hasMissed = false;

  const follow = () => {
    events?.close();
    if (document.hidden) {
      hasMissed = true;
      return;
    }
    events = new EventSource("/api/events");
    events.addEventListener("changed", refresh);
    events.addEventListener("lag", (event) => {
      lag.value = JSON.parse(event.data);
    });
    events.addEventListener("terminal", (event) => {
      hasTerminal.value = JSON.parse(event.data);
    });
    events.onopen = () => {
      if (hasMissed) refresh();
      isOffline.value = hasMissed = false;
    };
    events.onerror = () => {
      isOffline.value = hasMissed = true;
    };
  };
  document.addEventListener("visibilitychange", follow);
  follow();
}
