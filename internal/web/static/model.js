import { read, send } from "./api.js";
import { curl } from "./curl.js";
import { diagnosticsSection } from "./diagnostics.js";
import { button, facts, h, hint, problem, row, section } from "./dom.js";
import { fitCalls } from "./fit.js";
import { counted, rounded } from "./format.js";
import { plotSection } from "./plot.js";
import { predictSection } from "./predict.js";
import { Slot } from "./slot.js";

/** @import { Model, Status } from "./types.js" */

/**
 * @param {AbortSignal} signal
 * @param {string} id
 */
export async function modelView(signal, id) {
  const path = `models/${id}`;
  /** @type {Model} */
  const model = await read({ path }, signal);
  const body = new Slot(signal);
  body.fill(async (current) => {
    const settled = model.status === "fitting" ? await watch(path, model, body.element, current) : model;
    if (settled.status === "failed") {
      return [problem(`The fit failed: ${settled.error?.detail}`), row(deleteButton(path, body))];
    }
    return [
      ...notices(settled), plotSection(path, settled, current), fitSection(path, settled, current),
      predictSection(path, settled, current), diagnosticsSection(path, settled, current),
    ];
  });
  const inputs = model.inputs.map((input) => input.name).join(", ");
  return [h("h1", {}, model.name ?? `Model of ${model.target}`), hint(`${model.target} from ${inputs}`), body.element];
}

/**
 * Shows a fit's progress until it ends.
 * @param {string} path
 * @param {Model} model
 * @param {HTMLElement} place
 * @param {AbortSignal} signal
 */
async function watch(path, model, place, signal) {
  const [state, outcome] = [h("p", { className: "progress" }), new Slot(signal)];
  const waiting = curl({ path, query: { wait: "60" } });
  place.replaceChildren(section("Fitting", state, row(deleteButton(path, outcome, "Cancel and delete")), outcome.element, waiting));
  while (model.status === "fitting") {
    state.textContent = describeProgress(model);
    model = await read({ path, query: { wait: "0.5" } }, signal);
  }
  return model;
}

/** @param {Status} status */
function describeProgress({ progress }) {
  if (!progress || progress.queued) {
    return "Waiting for its turn.";
  }
  const best = progress.nlml === null ? "" : `; the best NLML is ${rounded(progress.nlml)}`;
  return `${counted(progress.evaluations)} evaluations in ${progress.seconds.toFixed(1)} s${best}.`;
}

/** @param {Model} model */
function notices({ pending, warnings }) {
  const messages = warnings.map((warning) => warning.message);
  if (pending) {
    messages.push(`This version serves, and a new fit ${pending.error ? `failed: ${pending.error.detail}` : `is under way. ${describeProgress(pending)}`}`);
  }
  return messages.map((message) => h("p", { className: "warning" }, message));
}

/**
 * @param {string} path
 * @param {Slot} outcome
 * @param {string} [name]
 */
function deleteButton(path, outcome, name = "Delete") {
  const remove = async (/** @type {AbortSignal} */ signal) => {
    await send({ path, method: "DELETE" }, signal);
    location.hash = "#/models";
    return [];
  };
  const element = button(name, () => confirm("Delete this model and its data? This cannot be undone.") && outcome.fill(remove));
  element.className = "danger";
  return element;
}

/**
 * @param {string} path
 * @param {Model} model
 * @param {AbortSignal} signal
 */
function fitSection(path, model, signal) {
  const outcome = new Slot(signal);
  outcome.fill(async () => [curl(fitCalls.get(model.id) ?? { path })]);
  const summary = facts([
    ["Rows", counted(model.n)],
    ["Method", model.method ?? ""],
    ["Transform", model.transform ?? ""],
    ["Noise variance", model.noise_variance === null ? "per row" : rounded(model.noise_variance, 4)],
    ["NLML", rounded(model.fit?.nlml)],
    ["Fitted in", `${rounded(model.fit?.seconds, 2)} s`],
    ["Version", String(model.version)],
  ]);
  const actions = row(
    button("Download model", () => outcome.download({ path, output: "model.json" })),
    button("Download data", () => outcome.download({ path: `${path}/data`, accept: "text/csv", output: "data.csv" })),
    deleteButton(path, outcome),
  );
  const kernel = (model.kernel ?? "").replace(/\b\d+\.\d{5,}(e[-+]?\d+)?/g, (number) => rounded(Number(number)));
  return section("Kernel and fit", h("p", { className: "kernel" }, h("code", {}, kernel)), summary, actions, outcome.element);
}
