// A game's event stream, reopened whenever it drops or falls silent.

import { API } from "../common/api.js";

/** The server pings every 10 s. */
const SILENCE_MS = 25_000;
const RETRY_MS = 1500;

/**
 * The server sends the present state on every connection, so nothing is missed.
 * @param {string} game
 * @param {Record<string, (data: any) => void>} listeners By event.
 * @param {(connected: boolean) => void} changed
 */
export function connect(game, listeners, changed = () => {}) {
  /** @type {EventSource | undefined} */
  let source;
  let timer = 0;

  /** @param {number} delay_ms */
  function reopenIn(delay_ms) {
    clearTimeout(timer);
    timer = setTimeout(open, delay_ms);
  }

  function drop() {
    source?.close();
    changed(false);
    reopenIn(RETRY_MS);
  }

  function open() {
    if (source) changed(false);
    source?.close();
    source = new EventSource(`${API}/games/${encodeURIComponent(game)}/events`);
    source.onopen = () => changed(true);
    source.onerror = drop;
    for (const name of ["ping", ...Object.keys(listeners)]) {
      source.addEventListener(name, (event) => {
        reopenIn(SILENCE_MS);
        listeners[name]?.(JSON.parse(event.data));
      });
    }
    reopenIn(SILENCE_MS);
  }

  addEventListener("offline", drop);
  // A browser allows six connections to a host, and a phone freezes a hidden page's anyway.
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) return open();
    source?.close();
    clearTimeout(timer);
  });
  open();
}
