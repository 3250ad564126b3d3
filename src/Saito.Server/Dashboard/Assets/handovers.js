import { one } from "./dom.js";
import { changeSteadily } from "./steady.js";

const box = one("#handovers");
const list = one("#handover-list");
const dismissedKey = `dismissed ${box.dataset.url}`;
const retryMilliseconds = 5000;

/** What the list was last fetched for. */
let fetchedFor = "";

/**
 * Shows which of this class's devices other classes have or have taken.
 * @param {string} situation Differs whenever the answer may.
 */
export async function showHandovers(situation) {
  if (situation === fetchedFor) return;
  fetchedFor = situation;
  const markup = await fetchList();
  if (situation !== fetchedFor) return;
  if (markup === null) {
    setTimeout(() => (fetchedFor = ""), retryMilliseconds);
    return;
  }

  changeSteadily(() => {
    list.replaceChildren(...new DOMParser().parseFromString(markup, "text/html").body.children);
    box.hidden = list.children.length === 0 || sessionStorage.getItem(dismissedKey) === list.textContent;
  });
}

/** @returns {Promise<string | null>} Null if the server or its database is unavailable. */
async function fetchList() {
  try {
    const response = await fetch(box.dataset.url ?? "", { redirect: "error", signal: AbortSignal.timeout(30_000) });
    const markup = await response.text();

    // A failure is answered with a whole page.
    return response.ok && !markup.includes("<html") ? markup : null;
  } catch {
    return null;
  }
}

one("#hide-handovers").addEventListener("click", () => {
  sessionStorage.setItem(dismissedKey, list.textContent ?? "");
  box.hidden = true;
});
