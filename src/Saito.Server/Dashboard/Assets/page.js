import { showLost } from "./dom.js";

const refreshMilliseconds = 2000;
let newestRequest = 0;
let touching = false;

/**
 * Fetches this page again, or sends a form, and swaps in the parts marked data-part. Focus and half-typed text stay.
 * @param {string} url
 * @param {RequestInit} request
 * @returns {Promise<boolean>} Whether the server accepted it.
 */
export async function refresh(url = location.pathname + location.search, request = {}) {
  const requestNumber = ++newestRequest;
  const response = await fetch(url, {
    ...request,
    headers: { Accept: "text/html" },
    signal: AbortSignal.timeout(30_000),
  });
  if (new URL(response.url).pathname === "/signin") {
    location.reload();
    return false;
  }
  const freshPage = new DOMParser().parseFromString(await response.text(), "text/html");
  const problem = response.ok ? freshPage.querySelector(".alert-danger") : freshPage.querySelector("h1");
  if (problem && request.method) alert(problem.textContent);
  if (!response.ok) throw new Error(problem?.textContent ?? response.statusText);
  if (requestNumber !== newestRequest) return !problem;

  for (const part of document.querySelectorAll("[data-part]")) {
    const replacement = freshPage.getElementById(part.id);
    if (replacement && comparableMarkup(replacement) !== comparableMarkup(part)) replacePart(part, replacement);
  }
  return !problem;
}

/**
 * Sends a form without leaving the page, and empties its text boxes if the server accepts it.
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} submitter
 */
async function submitInPlace(form, submitter) {
  const body = new FormData(form, submitter);
  try {
    const wasAccepted = await refresh(form.action, { method: "POST", body });
    for (const input of document.querySelectorAll("input")) {
      if (wasAccepted && input.type === "text" && body.has(input.name)) input.value = "";
    }
  } catch {
    showLost(true);
  }
}

/**
 * @param {Element} part
 * @param {HTMLElement} replacement
 */
function replacePart(part, replacement) {
  const focused = part.contains(document.activeElement) ? document.activeElement : null;

  // Moving the old inputs across keeps what has been typed in them.
  for (const input of part.querySelectorAll("input:not([type=hidden])")) {
    replacement.querySelector(`input[name="${input.getAttribute("name")}"]`)?.replaceWith(input);
  }

  part.replaceWith(replacement);
  if (!focused) return;
  const selector = focused.id ? `#${focused.id}` : `[href="${CSS.escape(focused.getAttribute("href") ?? "")}"]`;
  const target = focused.isConnected ? focused : replacement.querySelector(selector);
  /** @type {HTMLElement | null} */ (target)?.focus({ preventScroll: true });
}

/**
 * A part's markup without its antiforgery tokens, which differ each time.
 * @param {Element} part
 */
const comparableMarkup = (part) => part.outerHTML.replace(/name="__RequestVerificationToken"[^>]*/g, "");

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) {
    event.preventDefault();
  } else if (form.hasAttribute("data-in-place")) {
    event.preventDefault();
    submitInPlace(form, event.submitter);
  }
});

// Replacing a part under a finger would lose the tap, so a touch discards any response that is on its way.
document.addEventListener("pointerdown", () => {
  touching = true;
  newestRequest++;
});
for (const end of ["pointerup", "pointercancel"])
  document.addEventListener(end, () => {
    touching = false;
  });

async function refreshForever() {
  if (!document.hidden && !touching)
    await refresh().then(
      () => showLost(false),
      () => showLost(true),
    );
  setTimeout(refreshForever, refreshMilliseconds);
}

if (document.querySelector("[data-refresh]")) setTimeout(refreshForever, refreshMilliseconds);
