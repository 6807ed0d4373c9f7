import { read } from "./api.js";
import { curl } from "./curl.js";
import { facts, form, h, labelled, row, section, select } from "./dom.js";
import { dropZone } from "./drop.js";
import { rounded } from "./format.js";
import { Slot } from "./slot.js";

/** @import { Input, Model, Prediction } from "./types.js" */

const outputs = ["mean", "interval_f", "interval_y"];

/** @param {Input} input */
function controlFor({ type, levels }) {
  if (type === "category") {
    return select("level", levels ?? []);
  }
  return h("input", type === "time" ? { required: true, placeholder: "YYYY-MM-DD" } : { required: true, type, step: "any" });
}

/**
 * @param {Prediction} prediction of one row
 * @param {string} target
 */
function result({ mean: [mean], interval_f: [f], interval_y: [y] }, target) {
  const toTellApart = Math.ceil(Math.log10(Math.abs(mean) / (f[1] - f[0]))) + 2;
  const digits = Math.min(Math.max(toTellApart || 0, 4), 12);
  const range = (/** @type {number[]} */ ends) => ends.map((end) => rounded(end, digits)).join(" to ");
  return facts([[`Mean of ${target}`, rounded(mean, digits)], ["f*: the function, 95%", range(f)], ["y*: a new observation, 95%", range(y)]]);
}

/**
 * @param {string} path
 * @param {Model} model
 * @param {AbortSignal} signal
 */
export function predictSection(path, { inputs, target }, signal) {
  const [one, many] = [new Slot(signal), new Slot(signal)];
  one.element.ariaLive = "polite";
  const controls = inputs.map(controlFor);
  const predictOne = () => one.fill(async (current) => {
    const record = Object.fromEntries(inputs.map(({ name, type }, i) => [name, type === "number" ? Number(controls[i].value) : controls[i].value]));
    const call = { path: `${path}/predict`, json: { x: [record], outputs } };
    return [result(await read(call, current), target), curl(call)];
  });
  const predictMany = (/** @type {File} */ file) =>
    many.download({ path: `${path}/predict`, file, query: { outputs: outputs.join(",") }, accept: "text/csv", output: "predictions.csv" });
  const fields = controls.map((control, i) => labelled(inputs[i].name, control));
  return section(
    "Predict",
    form(predictOne, row(...fields, h("button", { className: "primary" }, "Predict"))), one.element,
    dropZone("Or drop a CSV file of inputs, to download it with predictions", predictMany, signal), many.element,
  );
}
