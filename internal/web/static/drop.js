import { h } from "./dom.js";

/**
 * A file input that also takes a file dropped anywhere on the page.
 * @param {string} invitation
 * @param {(file: File) => void} use
 * @param {AbortSignal} signal
 */
export function dropZone(invitation, use, signal) {
  const input = h("input", { type: "file", name: "data" });
  const zone = h("label", { className: "drop" }, h("span", {}, invitation), input);
  const chosen = () => input.files?.[0] && use(input.files[0]);
  input.addEventListener("change", chosen);
  input.addEventListener("click", () => (input.value = "")); // or a mended file of the same name would be no change

  /** @param {DragEvent} event */
  const drag = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) {
      return;
    }
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop") {
      input.files = event.dataTransfer.files;
      chosen();
    }
  };
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(type, drag, { signal });
  }
  return zone;
}
