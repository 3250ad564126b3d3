import { one } from "./dom.js";

const savedMilliseconds = 4000;
const failedMilliseconds = 20_000;
let timer = 0;

/**
 * The notice floats over the top of the page, so it moves nothing and is seen however far the page is scrolled.
 * @param {string} text
 * @param {boolean} hasFailed
 */
function show(text, hasFailed) {
  const notice = one("#notice");
  notice.textContent = text;
  notice.classList.toggle("failed", hasFailed);
  clearTimeout(timer);
  timer = setTimeout(() => notice.replaceChildren(), hasFailed ? failedMilliseconds : savedMilliseconds);
}

export const saySaved = () => show("✓ Saved.", false);

export const sayNothing = () => one("#notice").replaceChildren();

export const sayNotSaved = (reason = "Saito did not answer. Try again.") => show(`✕ Not saved. ${reason}`, true);
