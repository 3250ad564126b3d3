import { clock, one, say } from "./dom.js";
import { follow } from "./stream.js";

/** @import { Picture } from "./stream.js" */

const video = /** @type {HTMLVideoElement} */ (one("#video"));
const elapsed = /** @type {HTMLProgressElement} */ (one("#elapsed"));

follow(one("#projector").dataset.stream ?? "", (/** @type {Picture} */ { phase }) => {
  const length = 60 * (phase?.minutes ?? 1);
  say(one("#phase"), phase?.name ?? "Welcome");
  say(one("#timer"), phase ? clock(Math.max(0, length - phase.seconds)) : "");
  elapsed.hidden = !phase;
  elapsed.value = (phase?.seconds ?? 0) / length;
  video.hidden = !phase?.video;
  if (!phase?.video) {
    video.pause();
  } else if (video.dataset.phase !== String(phase.id)) {
    video.dataset.phase = String(phase.id);
    video.src = `/videos/${phase.video}`;

    // If the browser declines, the video's own controls are there.
    video.play().catch(() => {});
  }
});
