import { one } from "./dom.js";
import { hold } from "./steady.js";

const form = /** @type {HTMLFormElement} */ (one("#upload"));
const sent = /** @type {HTMLProgressElement} */ (one("#sent"));

/**
 * Sends a file, and returns the lines that describe the result. Only XMLHttpRequest reports an upload's progress.
 * @param {File} file
 * @returns {Promise<string[]>}
 */
function load(file) {
  const query = new URLSearchParams({ name: file.name });
  for (const [name, value] of new FormData(form)) if (value) query.append(name, String(value));
  const request = new XMLHttpRequest();
  request.open("POST", `/api/import?${query}`);
  request.setRequestHeader("RequestVerificationToken", one("#alerts").dataset.token ?? "");
  request.setRequestHeader("Content-Type", "application/octet-stream");
  request.responseType = "json";
  request.upload.onprogress = (progress) => {
    sent.value = progress.loaded / Math.max(1, progress.total);
  };
  request.send(file);
  return new Promise((resolve) => request.addEventListener("loadend", () => resolve(describeResult(file, request))));
}

/**
 * @param {File} file
 * @param {XMLHttpRequest} request
 */
function describeResult(file, request) {
  if (request.status !== 200) {
    return [`✕ ${file.name}: ${request.response?.detail ?? "The connection broke. Load it again."}`];
  }

  /**
   * @type {{ readings: number, channels: string[], missing: number, rejected: number,
   *   errors: { line: number, reason: string }[] }}
   */
  const { readings, channels, missing, rejected, errors } = request.response;
  return [
    `✓ ${file.name}: ${readings} readings of ${channels.join(", ")}. ${missing} missing, ${rejected} rejected.`,
    ...errors.map((error) => `Line ${error.line}: ${error.reason}`),
  ];
}

async function loadAll() {
  one("#results").replaceChildren();
  sent.hidden = false;
  for (const file of /** @type {HTMLInputElement} */ (one("#files")).files ?? []) {
    const lines = await load(file);
    const result = document.createElement("p");
    result.className = "typed";
    result.textContent = lines.join("\n");
    one("#results").append(result);
  }

  sent.hidden = true;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  hold(one("button", form));
  hold(one("button", form), loadAll());
});
