// What every report does: it saves its figures, and reloads itself while its run goes on.

const RELOAD_MILLISECONDS = 5000;
const MAX_FILE_NAME_LENGTH = 40;

/**
 * Makes a file name, without an extension, from a figure's caption.
 * @param {Element} figure
 */
function fileStem(figure) {
  const caption = figure.querySelector("span")?.textContent ?? "";
  const hyphenated = caption.toLowerCase().replace(/[^a-z0-9]+/g, "-");
  return hyphenated.slice(0, MAX_FILE_NAME_LENGTH).replace(/-$/, "");
}

/**
 * @param {string} name
 * @param {string} mediaType
 * @param {string} text
 */
function download(name, mediaType, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: mediaType }));
  link.download = name;
  link.click();
}

/** @param {HTMLElement} figure */
function saveSvg(figure) {
  const svg = figure.querySelector("svg");
  if (svg) {
    const text = new XMLSerializer().serializeToString(svg);
    download(`${fileStem(figure)}.svg`, "image/svg+xml", text);
  }
}

/** @param {HTMLElement} figure */
function saveCsv(figure) {
  download(`${fileStem(figure)}.csv`, "text/csv", figure.dataset.csv ?? "");
}

/** A reload would interrupt the replay, which marks the body while it plays. */
function reloadUnlessPlaying() {
  if (!document.body.hasAttribute("data-playing")) {
    location.reload();
  }
}

for (const figure of document.querySelectorAll("figure")) {
  figure.querySelector("[data-save=svg]")?.addEventListener("click", () => saveSvg(figure));
  figure.querySelector("[data-save=csv]")?.addEventListener("click", () => saveCsv(figure));
}

if (document.body.hasAttribute("data-live")) {
  setInterval(reloadUnlessPlaying, RELOAD_MILLISECONDS);
}
