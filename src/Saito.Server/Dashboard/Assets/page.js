import { showLost } from "./dom.js";

const refreshMilliseconds = 2000;
let newest = 0;
let touching = false;

/**
 * Fetches this page again, or sends a form, and swaps in the parts marked data-part. Focus and half-typed text stay.
 * @param {string} url
 * @param {RequestInit} request
 * @returns {Promise<boolean>} Whether the server took it without complaint.
 */
export async function refresh(url = location.pathname + location.search, request = {}) {
  const turn = ++newest;
  const response = await fetch(url, {
    ...request,
    headers: { Accept: "text/html" },
    signal: AbortSignal.timeout(30_000),
  });
  if (new URL(response.url).pathname === "/signin") {
    location.reload();
    return false;
  }
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const problem = response.ok ? fresh.querySelector(".alert-danger") : fresh.querySelector("h1");
  if (problem && request.method) alert(problem.textContent);
  if (!response.ok) throw new Error(problem?.textContent ?? response.statusText);
  if (turn !== newest) return !problem;

  for (const part of document.querySelectorAll("[data-part]")) {
    const replacement = fresh.getElementById(part.id);
    if (!replacement || shape(replacement) === shape(part)) continue;
    const focused = part.contains(document.activeElement) ? document.activeElement : null;
    const same = focused?.id ? `#${focused.id}` : `[href="${CSS.escape(focused?.getAttribute("href") ?? "")}"]`;
    for (const input of part.querySelectorAll("input:not([type=hidden])")) {
      replacement.querySelector(`input[name="${input.getAttribute("name")}"]`)?.replaceWith(input);
    }

    part.replaceWith(replacement);
    /** @type {HTMLElement | null} */ (focused?.isConnected ? focused : replacement.querySelector(same))?.focus({
      preventScroll: true,
    });
  }
  return !problem;
}

/**
 * A part's markup without its antiforgery tokens, which differ each time.
 * @param {Element} part
 */
const shape = (part) => part.outerHTML.replace(/name="__RequestVerificationToken"[^>]*/g, "");

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) {
    event.preventDefault();
  } else if (form.hasAttribute("data-in-place")) {
    event.preventDefault();
    const body = new FormData(form, event.submitter);
    refresh(form.action, { method: "POST", body }).then(
      (isTaken) => {
        for (const input of document.querySelectorAll("input"))
          if (isTaken && input.type === "text" && body.has(input.name)) input.value = "";
      },
      () => showLost(true),
    );
  }
});

// A swap under a finger would swallow the tap.
document.addEventListener("pointerdown", () => {
  touching = true;
  newest++;
});
for (const end of ["pointerup", "pointercancel"])
  document.addEventListener(end, () => {
    touching = false;
  });

async function keepFresh() {
  if (!document.hidden && !touching)
    await refresh().then(
      () => showLost(false),
      () => showLost(true),
    );
  setTimeout(keepFresh, refreshMilliseconds);
}

if (document.querySelector("[data-refresh]")) setTimeout(keepFresh, refreshMilliseconds);
