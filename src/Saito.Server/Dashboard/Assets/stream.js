import { showLost } from "./dom.js";

/**
 * @typedef {{ value: number, age: number, stale: boolean }} Vital
 * @typedef {{ id: number, state: string, age: number | null, hr: Vital | null, trend: (number | null)[], skinTemp: Vital | null,
 *   coreTemp: Vital | null, bpSys: Vital | null, bpDia: Vital | null }} Tile
 * @typedef {{ id: number, name: string, minutes: number, seconds: number, video: string | null }} Phase
 * @typedef {{ phase: Phase | null, databaseAway: boolean, tiles: Tile[] }} Picture
 */

// The server sends something every second.
const silenceMilliseconds = 3500;

/**
 * Follows a live stream for good. A connection that dies silently looks open, so silence is what counts as loss.
 * @template T
 * @param {string} url
 * @param {(picture: T) => void} show
 */
export function follow(url, show) {
  const source = new EventSource(url);
  const reconnect = async () => {
    source.close();
    showLost(true);
    const answer = await fetch(url, { signal: AbortSignal.timeout(2000) }).catch(() => null);

    // Signed out, or taken off the class: the page must not stay on screen.
    if (answer && [401, 403, 404].includes(answer.status)) return location.reload();
    follow(url, show);
  };
  let watchdog = setTimeout(reconnect, silenceMilliseconds);
  source.onmessage = (message) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(reconnect, silenceMilliseconds);
    showLost(false);
    show(JSON.parse(message.data));
  };
}
