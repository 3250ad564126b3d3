import { drawAlerts, showAnswered, showOutcome } from "./alert-list.js";
import { one, showLost } from "./dom.js";
import { sayNotSaved } from "./notice.js";
import { hold } from "./steady.js";
import { follow } from "./stream.js";

/** @import { Alert, Snapshot } from "./stream.js" */

const panel = one("#alerts");
const title = document.title;

/** @type {AudioContext | undefined} */
let audio;
let needsAnswer = false;
let drawn = "";

export { headline } from "./alert-list.js";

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
 * @param {string} method
 * @param {string} url
 * @returns {Promise<boolean>} Whether the server took it.
 */
async function send(method, url) {
  const headers = { RequestVerificationToken: panel.dataset.token ?? "" };
  const response = await fetch(url, { method, headers, signal: AbortSignal.timeout(10_000) }).catch(() => null);
  if (!response) showLost(true);
  if (!response?.ok) sayNotSaved("Try again in a moment.");

  // The page's antiforgery token is out of date.
  if (response?.status === 400) location.reload();
  return response?.ok ?? false;
}

/** @param {Alert[]} alerts */
export function showAlerts(alerts) {
  const json = JSON.stringify(alerts);
  if (json === drawn) return;
  drawn = json;
  drawAlerts(alerts);

  const neededAnswer = needsAnswer;
  needsAnswer = alerts.some((alert) => alert.severity === "Urgent" && alert.answeredBy === null);
  document.title = needsAnswer ? `▲ Urgent · ${title}` : title;
  if (needsAnswer !== neededAnswer) chime();
}

// The buttons of an alert, in the list or in a lesson's report.
document.addEventListener("click", async (event) => {
  const button = /** @type {Element} */ (event.target).closest("button");
  const row = button?.closest("[data-alert]");
  if (!button || !(row instanceof HTMLElement)) return;
  hold(button);
  const url = `/api/alerts/${row.dataset.alert}`;
  if (button.matches(".acknowledge")) {
    const drawnBefore = drawn;
    const wasTaken = await send("POST", `${url}/acknowledge`);

    // An alert that is still open may have become worse meanwhile, so there the stream has the last word.
    if (wasTaken && (drawn === drawnBefore || row.matches(".closed"))) showAnswered(row);
  } else if (button.matches(".undo")) {
    await send("DELETE", `${url}/acknowledge`);
  } else if (await send("POST", `${url}/outcome?value=${button.value}`)) {
    showOutcome(row, button.value);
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
  follow("/api/alerts/live", (/** @type {Snapshot} */ snapshot) => showAlerts(snapshot.alerts));
}
