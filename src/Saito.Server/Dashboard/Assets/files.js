const patienceMilliseconds = 10_000;

/**
 * Whether this browser can show a file's first picture. One that takes too long to say is given the benefit of doubt.
 * @param {File} file
 */
async function isPlayable(file) {
  const video = document.createElement("video");
  video.muted = true;
  video.preload = "auto";
  video.src = URL.createObjectURL(file);
  const verdict = await new Promise((resolve) => {
    video.onloadeddata = () => resolve(video.videoWidth > 0);
    video.onerror = () => resolve(false);
    setTimeout(() => resolve(true), patienceMilliseconds);
  });
  URL.revokeObjectURL(video.src);
  return verdict;
}

/**
 * Checks a form's files before they are sent. A server can refuse a long upload only by breaking the connection.
 * @param {HTMLFormElement} form Its data-most-bytes limits all its files together. An input with data-video takes one.
 * @returns {Promise<{ field: string, reason: string } | null>}
 */
export async function problemOfFiles(form) {
  const mostBytes = Number(form.dataset.mostBytes ?? Infinity);
  let bytes = 0;
  for (const input of form.querySelectorAll("input")) {
    for (const file of input.files ?? []) {
      bytes += file.size;
      if (bytes > mostBytes) {
        const megabytes = Math.round(mostBytes / 2 ** 20);
        return { field: input.name, reason: `${file.name} is too large. Send up to ${megabytes} MB at a time.` };
      }
      if (input.hasAttribute("data-video") && !(await isPlayable(file))) {
        return { field: input.name, reason: `${file.name} cannot be played. Save it as MP4 with H.264, or as WebM.` };
      }
    }
  }
  return null;
}
