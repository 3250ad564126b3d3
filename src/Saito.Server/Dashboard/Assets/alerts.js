import { one, say, showLost } from "./dom.js";
import { follow } from "./stream.js";

/** @import { Alert, Picture } from "./stream.js" */

const panel = one("#alerts");
const template = /** @type {HTMLTemplateElement} */ (one("#alert-template"));
const title = document.title;
const signs = { Urgent: "▲ Urgent", Warning: "◆ Warning", Technical: "◇ Sensor" };

/** @type {AudioContext | undefined} */
let audio;
let needsAnswer = false;
let drawn = "";

/** @param {Alert} alert */
export const headline = (alert) => `${signs[alert.severity]}: ${alert.what}`;

/** Two soft, low notes. The students may be sensitive to sound, so it is nothing like a hospital's alarm. */
function chime() {
  if (needsAnswer) audio ??= new AudioContext();
  one("#sound").hidden = !needsAnswer || audio?.state === "running";
  if (!needsAnswer || audio?.state !== "running") return;
  for (const [hertz, after] of [
    [440, 0],
    [554, 0.35],
  ]) {
    const note = new OscillatorNode(audio, { frequency: hertz });
    const volume = new GainNode(audio, { gain: 0 });
    const start = audio.currentTime + after;
    volume.gain.setValueAtTime(0, start);
    volume.gain.linearRampToValueAtTime(0.15, start + 0.08);
    volume.gain.linearRampToValueAtTime(0, start + 0.7);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + 0.7);
  }
}

/**
 * @param {string} url
 * @returns {Promise<boolean>} Whether the server took it.
 */
async function post(url) {
  const headers = { RequestVerificationToken: panel.dataset.token ?? "" };
  const response = await fetch(url, { method: "POST", headers }).catch(() => null);
  if (!response) showLost(true);

  // The page's antiforgery token is out of date.
  if (response?.status === 400) location.reload();
  return response?.ok ?? false;
}

/**
 * @param {Element} row
 * @param {string} outcome
 */
function showOutcome(row, outcome) {
  for (const button of one(".outcome", row).querySelectorAll("button")) {
    button.classList.toggle("active", button.value === outcome);
    button.ariaPressed = String(button.value === outcome);
  }
}

/** @param {Alert} alert */
function describe(alert) {
  const sentences = [alert.why, `Since ${alert.since}.`];
  if (alert.isMissed) sentences.push("It came and went while Saito could not watch. Check on the student.");
  else if (alert.hasEnded) sentences.push("It has stopped, or is no longer watched.");
  if (alert.answeredBy) sentences.push(`Acknowledged by ${alert.answeredBy}.`);
  return sentences.join(" ");
}

/**
 * An alert keeps its element, so that focus and a finger on its button stay where they are.
 * @param {Alert} alert
 */
function itemOf(alert) {
  const item =
    document.getElementById(`alert-${alert.id}`) ??
    /** @type {HTMLElement} */ (one("li", template.content).cloneNode(true));
  item.id = `alert-${alert.id}`;
  item.dataset.alert = alert.id;
  item.dataset.severity = alert.severity;
  if (alert.link) one("a", item).setAttribute("href", alert.link);
  say(one("a", item), `${alert.who} ${headline(alert)}`);
  say(one("span", item), describe(alert));
  one(".acknowledge", item).hidden = alert.answeredBy !== null || alert.severity === "Technical";
  one(".outcome", item).hidden = alert.answeredBy === null || alert.studentId === 0;
  showOutcome(item, alert.outcome);
  return item;
}

/**
 * @param {HTMLElement} list
 * @param {Alert[]} alerts
 */
function fill(list, alerts) {
  const items = alerts.map(itemOf);
  const isSame = items.length === list.children.length && items.every((item, i) => item === list.children[i]);
  if (!isSame) list.replaceChildren(...items);
}

/** @param {Alert[]} alerts */
export function showAlerts(alerts) {
  const json = JSON.stringify(alerts);
  if (json === drawn) return;
  drawn = json;

  const technical = alerts.filter((alert) => alert.severity === "Technical");
  fill(
    one("#health-alerts"),
    alerts.filter((alert) => alert.severity !== "Technical"),
  );
  fill(one("#sensor-alerts"), technical);
  one("details", panel).hidden = technical.length === 0;
  say(one("summary", panel), `◇ Sensors that need a look: ${technical.length}`);
  panel.hidden = alerts.length === 0;

  const neededAnswer = needsAnswer;
  needsAnswer = alerts.some((alert) => alert.severity === "Urgent" && alert.answeredBy === null);
  document.title = needsAnswer ? `▲ Urgent · ${title}` : title;
  if (needsAnswer !== neededAnswer) chime();
}

// The buttons of an alert, in the list or in a lesson's report.
document.addEventListener("click", async (event) => {
  const button = /** @type {Element} */ (event.target).closest("button");
  const row = button?.closest("[data-alert]");
  if (!button || !row) return;
  const url = `/api/alerts/${row.getAttribute("data-alert")}`;
  if (button.matches(".acknowledge")) {
    await post(`${url}/acknowledge`);
  } else if (await post(`${url}/outcome?value=${button.value}`)) {
    showOutcome(row, button.value);
  } else {
    alert("The outcome was not saved. Try again in a moment.");
  }
});

// A browser stays silent until the page has been touched.
for (const touch of ["click", "keydown"]) {
  addEventListener(touch, async () => {
    audio ??= new AudioContext();
    await audio.resume();
    one("#sound").hidden = true;
  });
}
setInterval(chime, 5000);

// The class page gets its alerts with its tiles, as a browser has few connections to spare.
if (!document.querySelector("#tiles")) {
  follow("/api/alerts/live", (/** @type {Picture} */ picture) => showAlerts(picture.alerts), { sparing: true });
}
