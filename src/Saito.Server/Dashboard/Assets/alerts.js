import { one, say, showLost } from "./dom.js";
import { follow } from "./stream.js";

/** @import { Alert, Picture } from "./stream.js" */

const panel = one("#alerts");
const template = /** @type {HTMLTemplateElement} */ (one("#alert-template"));
const title = document.title;
const signs = { Urgent: "▲ Urgent", Warning: "◆ Warning", Technical: "◇ Sensor" };

/** @type {AudioContext | undefined} */
let audio;
let calling = false;
let drawn = "";

/** @param {Alert} alert */
export const headline = (alert) => `${signs[alert.severity]}: ${alert.what}`;

/** Two soft, low notes. The students may be sensitive to sound, so it is nothing like a hospital's alarm. */
function chime() {
  if (calling) audio ??= new AudioContext();
  one("#sound").hidden = !calling || audio?.state === "running";
  if (!calling || audio?.state !== "running") return;
  for (const [hertz, after] of [[440, 0], [554, 0.35]]) {
    const [note, volume, start] = [new OscillatorNode(audio, { frequency: hertz }), new GainNode(audio, { gain: 0 }), audio.currentTime + after];
    volume.gain.setValueAtTime(0, start).linearRampToValueAtTime(0.15, start + 0.08).linearRampToValueAtTime(0, start + 0.7);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + 0.7);
  }
}

/**
 * An alert keeps its element, so that focus and a finger on its button stay where they are.
 * @param {Alert} alert
 */
function itemOf(alert) {
  const item = document.getElementById(`alert-${alert.id}`) ?? /** @type {HTMLElement} */ (one("li", template.content).cloneNode(true));
  item.id = `alert-${alert.id}`;
  item.dataset.severity = alert.severity;
  one("a", item).setAttribute("href", alert.link);
  say(one("a", item), `${alert.who} ${headline(alert)}`);
  say(one("span", item), `${alert.why} Since ${alert.since}.${alert.hasEnded ? " It has stopped, or is no longer watched." : ""}${alert.answeredBy ? ` Acknowledged by ${alert.answeredBy}.` : ""}`);
  one("button", item).hidden = alert.answeredBy !== null || alert.severity === "Technical";
  one("button", item).onclick = () => fetch(`/api/alerts/${alert.id}/acknowledge`, { method: "POST", headers: { RequestVerificationToken: panel.dataset.token ?? "" } })
    .then((response) => response.status === 400 && location.reload(), () => showLost(true));
  return item;
}

/** @param {Alert[]} alerts */
export function showAlerts(alerts) {
  if (drawn === (drawn = JSON.stringify(alerts))) return;
  for (const [list, technical] of /** @type {const} */ ([["#health-alerts", false], ["#sensor-alerts", true]])) {
    const items = alerts.filter((alert) => (alert.severity === "Technical") === technical).map(itemOf);
    const present = [...one(list).children];
    if (items.length !== present.length || items.some((item, i) => item !== present[i])) one(list).replaceChildren(...items);
  }

  const sensors = one("#sensor-alerts").children.length;
  one("details", panel).hidden = sensors === 0;
  say(one("summary", panel), `◇ Sensors that need a look: ${sensors}`);
  panel.hidden = alerts.length === 0;
  const wasCalling = calling;
  calling = alerts.some((alert) => alert.severity === "Urgent" && alert.answeredBy === null);
  document.title = calling ? `▲ Urgent · ${title}` : title;
  if (calling !== wasCalling) chime();
}

// A browser stays silent until the page has been touched.
for (const touch of ["click", "keydown"]) addEventListener(touch, () => (audio ??= new AudioContext()).resume().then(() => { one("#sound").hidden = true; }));
setInterval(chime, 5000);

// The class page gets its alerts with its tiles, as a browser has few connections to spare.
if (!document.querySelector("#tiles")) follow("/api/alerts/live", (/** @type {Picture} */ picture) => showAlerts(picture.alerts), { sparing: true });
