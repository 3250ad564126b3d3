import { one } from "./dom.js";

const form = /** @type {HTMLFormElement} */ (one("#upload"));
const sent = /** @type {HTMLProgressElement} */ (one("#sent"));

/**
 * Sends a file and words the answer. Only XMLHttpRequest reports an upload's progress.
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
  return new Promise((resolve) =>
    request.addEventListener("loadend", () => {
      const answer = request.response;
      resolve(
        request.status !== 200
          ? [`✕ ${file.name}: ${answer?.detail ?? "The connection broke. Load it again."}`]
          : [
              `✓ ${file.name}: ${answer.readings} readings of ${answer.channels.join(", ")}. ${answer.missing} missing, ${answer.rejected} rejected.`,
              ...answer.errors.map(
                (/** @type {{ line: number, reason: string }} */ error) => `Line ${error.line}: ${error.reason}`,
              ),
            ],
      );
    }),
  );
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  one("#results").replaceChildren();
  sent.hidden = false;
  for (const file of /** @type {HTMLInputElement} */ (one("#files")).files ?? []) {
    one("#results").append(
      Object.assign(document.createElement("p"), { className: "typed", textContent: (await load(file)).join("\n") }),
    );
  }

  sent.hidden = true;
});
