import { read } from "./api.js";
import { curl } from "./curl.js";
import { button, facts, h, hint, row, section, table } from "./dom.js";
import { counted, rounded } from "./format.js";
import { showPicture } from "./plot.js";
import { Slot } from "./slot.js";

/** @import { Study, Trial } from "./types.js" */

const shownTrials = 200;

/** @param {Trial["parameters"][string]} value */
function shown(value) {
  return typeof value === "number" ? rounded(value) : String(value);
}

/**
 * @param {AbortSignal} signal
 * @param {string} id
 */
export async function studyView(signal, id) {
  const path = `studies/${id}`;
  /** @type {Study} */
  const { name, goal, parameters, best, trials } = await read({ path }, signal);
  const names = parameters.map((parameter) => parameter.name);
  const [picture, saved] = [new Slot(signal), new Slot(signal)];
  showPicture(picture, path, {}, "The value of each trial, and the best so far");
  saved.element.append(curl({ path }));
  const rows = trials.map((trial, i) => [counted(i + 1), trial.state, rounded(trial.value), ...names.map((key) => shown(trial.parameters[key]))]);
  return [
    h("h1", {}, name ?? "Study"),
    hint(`${goal} over ${names.join(", ")}`),
    best && section("Best trial", facts([["Value", rounded(best.value)], ...names.map((key) => /** @type {[string, string]} */ ([key, shown(best.parameters[key])]))])),
    section("Progress", picture.element),
    section(
      trials.length > shownTrials ? `Latest ${shownTrials} trials` : "Trials",
      table("Trials", ["Trial", "State", "Value", ...names], rows.slice(-shownTrials).reverse()),
      row(button("Download study", () => saved.download({ path, output: "study.json" }))),
      saved.element,
    ),
  ];
}
