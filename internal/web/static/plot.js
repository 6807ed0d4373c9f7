import { send } from "./api.js";
import { curl } from "./curl.js";
import { button, h, labelled, row, section, select } from "./dom.js";
import { optionList } from "./format.js";
import { Slot, objectURL } from "./slot.js";

/** @import { Model } from "./types.js" */

/** The width of a section's inside, within the server's limits, so that a picture's text keeps its size. */
function pictureWidth() {
  const main = document.querySelector("main")?.clientWidth ?? 0;
  return String(Math.min(Math.max(main - 56, 300), 2000));
}

/**
 * Shows the picture of a model or a study. It is fetched, because an img cannot send a key.
 * @param {Slot} slot
 * @param {string} path
 * @param {Record<string, string>} query
 * @param {string} description
 */
export function showPicture(slot, path, query, description) {
  slot.fill(async (signal) => {
    const reply = await send({ path: `${path}/plot.svg`, query: { ...query, width: pictureWidth() } }, signal);
    const picture = h("img", { className: "plot", alt: description, src: objectURL(await reply.blob(), signal) });
    await picture.decode();
    const saved = new Slot(signal);
    const svg = { path: `${path}/plot.svg`, query, output: "plot.svg" };
    const png = { path: `${path}/plot.png`, query: { ...query, scale: "2" }, output: "plot.png" };
    saved.element.append(curl(svg));
    return [picture, row(button("Download SVG", () => saved.download(svg)), button("Download PNG", () => saved.download(png))), saved.element];
  });
}

/** @param {Model} model */
function plotControls({ inputs }) {
  const names = inputs.map((input) => input.name);
  const ordered = inputs.filter((input) => input.type !== "category");
  const kinds = ["", ...(inputs.length > 1 ? ["curve", "slices"] : []), ...(ordered.length > 1 ? ["map"] : []), "calibration"];
  const [kind, along, up] = [select("kind", kinds), select("along", names), select("up", ordered.map((input) => input.name))];
  along.value = (ordered.find((input) => input.type === "time") ?? ordered[0] ?? inputs[0]).name;
  up.value = ordered.find((input) => input.name !== along.value)?.name ?? "";
  const [from, to] = ["from", "to"].map((name) => h("input", { name, placeholder: "automatic" }));
  const at = h("input", { name: "at", placeholder: "name:value, …" });
  const [samples, components] = ["samples", "components"].map((name) => h("input", { type: "checkbox", name }));
  const element = row(
    labelled("Picture", kind), labelled("Along", along), labelled("And", up), labelled("From", from), labelled("To", to),
    labelled("Hold", at), labelled("Samples", samples), labelled("Components", components),
  );

  /** Shows the controls that the chosen kind takes, and returns their query. */
  const query = () => {
    const isMap = kind.value === "map";
    const isCurve = kind.value === "curve" || (kind.value === "" && ordered.length === 1);
    const hasAxis = isCurve && ordered.some((input) => input.name === along.value || kind.value === "");
    const shown = (/** @type {HTMLElement} */ control, /** @type {boolean} */ applies) => control.parentElement?.toggleAttribute("hidden", !applies) === false;
    const axes = [shown(along, isMap || kind.value === "curve") && along.value, shown(up, isMap) && up.value];
    return {
      kind: kind.value,
      inputs: optionList(axes.flatMap((name) => name || [])),
      from: shown(from, hasAxis) ? from.value : "",
      to: shown(to, hasAxis) ? to.value : "",
      at: shown(at, inputs.length > 1 && kind.value !== "calibration") ? at.value : "",
      samples: shown(samples, hasAxis) && samples.checked ? "3" : "",
      components: shown(components, hasAxis) && components.checked ? "true" : "",
    };
  };
  along.addEventListener("change", () => (from.value = to.value = ""));
  return { element, query };
}

/**
 * @param {string} path
 * @param {Model} model
 * @param {AbortSignal} signal
 */
export function plotSection(path, model, signal) {
  const [controls, picture] = [plotControls(model), new Slot(signal)];
  const draw = () => showPicture(picture, path, controls.query(), `The model of ${model.target}, with its uncertainty`);
  controls.element.addEventListener("change", draw);
  draw();
  return section("Plot", controls.element, picture.element);
}
