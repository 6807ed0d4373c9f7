import { read, send } from "./api.js";
import { curl } from "./curl.js";
import { form, h, hint, labelled, row, section, select, table } from "./dom.js";
import { dropZone } from "./drop.js";
import { optionList } from "./format.js";
import { Slot } from "./slot.js";

/** @import { Call } from "./api.js" */
/** @import { Column, Model } from "./types.js" */

/**
 * The calls that made the models of this visit, by id.
 * @type {Map<string, Call>}
 */
export const fitCalls = new Map();

/**
 * Text fields for options of the server's.
 * @param {string} summary
 * @param {Record<string, string>} placeholders by option
 */
function optionFields(summary, placeholders) {
  const inputs = Object.entries(placeholders).map(([name, placeholder]) => h("input", { name, placeholder, spellcheck: false, autocapitalize: "off" }));
  return {
    element: h("details", {}, h("summary", {}, summary), row(...inputs.map((input) => labelled(input.name, input)))),
    values: () => Object.fromEntries(inputs.map((input) => [input.name, input.value.trim()])),
  };
}

/** @param {AbortSignal} signal */
export async function fitView(signal) {
  await send({ path: "models", query: { limit: "1" } }, signal); // so that a key is asked for before a file is
  const choices = new Slot(signal);
  const reading = optionFields("How to read the file", { delimiter: "automatic", decimal: "automatic", header: "automatic", encoding: "automatic" });
  /** @type {File | undefined} */
  let chosen;
  const inspect = (file = chosen) => {
    chosen = file;
    choices.fill(async (current) => {
      if (!file) {
        return [];
      }
      const call = { file, fields: reading.values() };
      /** @type {{columns: Column[]}} */
      const { columns } = await read({ ...call, path: "columns" }, current);
      return [preview(columns), fitForm({ ...call, path: "models" }, columns, current)];
    });
  };
  reading.element.addEventListener("change", () => inspect());
  return [
    h("h1", {}, "Fit a Gaussian process"),
    hint("Give it a table with a column to predict. Dates, numbers and categories can all be inputs."),
    h("section", {}, dropZone("Drop a CSV file here, or choose one", inspect, signal), reading.element),
    choices.element,
  ];
}

/** @param {Column[]} columns */
function preview(columns) {
  const rows = columns[0].first.map((_, i) => columns.map((column) => column.first[i]));
  return section("First rows", table("First rows", columns.map((column) => column.name), rows));
}

/**
 * The choice of the target and the inputs. Its fields leave inputs out while all are ticked, so that the server may drop row numbers.
 * @param {Column[]} columns
 */
function columnChoice(columns) {
  const target = select("target", columns.map((column) => column.name));
  target.value = (columns.findLast((column) => column.numeric) ?? columns[columns.length - 1]).name;
  const boxes = columns.map(({ name }) => h("input", { type: "checkbox", value: name, checked: true }));
  const labels = boxes.map((box) => labelled(box.value, box));
  const hideTarget = () => labels.forEach((label, i) => (label.hidden = i === target.selectedIndex));
  target.addEventListener("change", hideTarget);
  hideTarget();
  return {
    element: row(labelled("Target", target), h("fieldset", {}, h("legend", {}, "Inputs"), ...labels)),
    fields() {
      const offered = boxes.filter((_, i) => i !== target.selectedIndex);
      const ticked = offered.filter((box) => box.checked).map((box) => box.value);
      target.setCustomValidity(ticked.length === 0 && offered.length > 0 ? "Tick at least one input." : "");
      return { target: target.value, inputs: ticked.length < offered.length ? optionList(ticked) : "" };
    },
  };
}

/**
 * @param {Call} upload
 * @param {Column[]} columns
 * @param {AbortSignal} signal
 */
function fitForm(upload, columns, signal) {
  const choice = columnChoice(columns);
  const settings = optionFields("More settings", {
    name: "none", kernel: "auto", transform: "auto", method: "auto", noise_variance: "learned", types: "shop:category", date_format: "automatic", missing: "-999",
  });
  const call = () => ({ ...upload, fields: { ...upload.fields, ...choice.fields(), ...settings.values() } });
  const [outcome, shown] = [new Slot(signal), h("div", {}, curl(call()))];
  const fit = async (/** @type {AbortSignal} */ current) => {
    const made = call();
    /** @type {Model} */
    const model = await read({ ...made, query: { wait: "0.5" } }, current);
    fitCalls.set(model.id, made);
    location.hash = `#/models/${model.name ?? model.id}`;
    return [];
  };
  const submit = () => outcome.element.ariaBusy || outcome.fill(fit);
  const whole = form(submit, choice.element, settings.element, h("button", { className: "primary" }, "Fit"));
  for (const type of ["input", "change"]) {
    whole.addEventListener(type, () => shown.replaceChildren(curl(call())));
  }
  return section("What to predict", whole, outcome.element, shown);
}
