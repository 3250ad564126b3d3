import { headline, showAlerts } from "./alerts.js";
import { clock, one, say } from "./dom.js";
import { refresh } from "./page.js";
import { follow } from "./stream.js";

/** @import { Alert, Picture, Tile, Vital } from "./stream.js" */

const grid = one("#tiles");
let refreshing = false;

/** @param {number} seconds */
const ago = (seconds) =>
  seconds < 120
    ? `${seconds} s`
    : seconds < 7200
      ? `${Math.floor(seconds / 60)} min`
      : `${Math.floor(seconds / 3600)} h`;

/** @param {Vital} vital */
const ifOld = (vital) => (vital.stale || vital.age >= 60 ? ` (${ago(vital.age)} old)` : "");

/** @param {Tile} tile */
function status(tile) {
  if (tile.state === "noDevice") return "○ No device";
  if (tile.age === null) return "○ Waiting for a signal";
  if (tile.state === "stale") return `⊘ No signal for ${ago(tile.age)}`;
  return tile.age < 3 ? "● Live" : `● ${ago(tile.age)} ago`;
}

/**
 * Two minutes of heart rate, on a scale of at least 30 beats so that noise stays flat.
 * @param {(number | null)[]} trend
 */
function trendPath(trend) {
  const known = trend.filter((value) => value !== null);
  const [low, high] = [Math.min(...known), Math.max(...known)];
  const scale = 26 / Math.max(30, high - low);
  return trend
    .map((value, i) =>
      value === null
        ? ""
        : `${(trend[i - 1] ?? null) === null ? "M" : "L"}${i * 4} ${(15 - (value - (low + high) / 2) * scale).toFixed(1)}`,
    )
    .join("");
}

/**
 * @param {Tile} tile
 * @param {Alert | undefined} alert
 */
function show(tile, alert) {
  const element = one(`[data-student="${tile.id}"]`, grid);
  const halfMinuteAgo = tile.trend.at(-7) ?? null;
  const change = tile.hr && !tile.hr.stale && halfMinuteAgo !== null ? tile.hr.value - halfMinuteAgo : 0;
  const [temp, place] =
    tile.coreTemp && !(tile.coreTemp.stale && tile.skinTemp) ? [tile.coreTemp, "core"] : [tile.skinTemp, "skin"];
  element.dataset.state = tile.state;
  say(one(".hr", element), tile.hr ? tile.hr.value.toFixed(0) : "–");
  say(one(".direction", element), change >= 10 ? "↑" : change <= -10 ? "↓" : "");
  say(one(".temp", element), temp ? `${temp.value.toFixed(1)} °C ${place}${ifOld(temp)}` : "");
  say(
    one(".bp", element),
    tile.bpSys && tile.bpDia
      ? `BP ${tile.bpSys.value.toFixed(0)}/${tile.bpDia.value.toFixed(0)}${ifOld(tile.bpSys)}`
      : "",
  );
  element.dataset.severity = alert?.severity ?? "";
  say(
    one(".status", element),
    !alert ? status(tile) : tile.state === "live" ? headline(alert) : `${headline(alert)} ${status(tile)}`,
  );
  one("path", element).setAttribute("d", trendPath(tile.trend));
}

follow(grid.dataset.stream ?? "", (/** @type {Picture} */ picture) => {
  const shown = [...grid.querySelectorAll("a")].map((tile) => tile.dataset.student);
  if (shown.join() !== picture.tiles.map((tile) => tile.id).join()) return location.reload();
  showAlerts(picture.alerts);
  for (const tile of picture.tiles)
    show(
      tile,
      picture.alerts.find(
        (alert) => alert.studentId === tile.id && (alert.severity !== "Technical" || tile.state === "live"),
      ),
    );
  one("#away").hidden = !picture.databaseAway;
  if (one("#lesson").dataset.phase !== String(picture.phase?.id ?? "")) {
    // Another tablet has moved the lesson on.
    if (!refreshing)
      refresh()
        .catch(() => {})
        .finally(() => {
          refreshing = false;
        });
    refreshing = true;
  } else if (picture.phase) {
    say(one("#timer"), `${clock(picture.phase.seconds)} of ${picture.phase.minutes}:00`);
  }
});
