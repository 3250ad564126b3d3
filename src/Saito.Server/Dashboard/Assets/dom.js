/**
 * The element that a selector must find.
 * @param {string} selector
 * @param {ParentNode} within
 */
export function one(selector, within = document) {
  const element = within.querySelector(selector);
  if (!element) throw new Error(`The page has no ${selector}.`);
  return /** @type {HTMLElement} */ (element);
}

/**
 * Sets text only if it differs, so that screen readers do not announce it again.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {boolean} lost */
export function showLost(lost) {
  one("#lost").hidden = !lost;
  document.body.classList.toggle("lost", lost);
}

/** @param {number} seconds Shown as m:ss. */
export const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
