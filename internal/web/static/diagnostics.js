import { read } from "./api.js";
import { curl } from "./curl.js";
import { facts, h, hint, section, table } from "./dom.js";
import { counted, percent, rounded } from "./format.js";
import { Slot } from "./slot.js";

/** @import { Diagnostics, Model } from "./types.js" */

const longestList = 10;

/** @param {Diagnostics["relevance"]} relevance */
function relevanceTable(relevance) {
  const strongest = relevance.toSorted((a, b) => b.share - a.share).slice(0, longestList);
  const rows = strongest.map(({ input, share }) => [input, percent(share), h("meter", { value: share, ariaLabel: input })]);
  return h("div", {}, h("h3", {}, "Inputs that move the mean most"), table("Relevance", ["Input", "Share", ""], rows));
}

/**
 * @param {Diagnostics["outliers"]} outliers
 * @param {string} target
 */
function outlierTable(outliers, target) {
  const rows = outliers.slice(0, longestList).map(({ row, y, mean, z }) => [counted(row + 1), rounded(y), rounded(mean), z.toFixed(1)]);
  return h("div", {}, h("h3", {}, "Rows that the others explain worst"), table("Outliers", ["Row, from 1", target, "Expected", "z"], rows));
}

/**
 * @param {string} path
 * @param {Model} model
 * @param {AbortSignal} signal
 */
export function diagnosticsSection(path, model, signal) {
  const slot = new Slot(signal);
  slot.fill(async (current) => {
    const call = { path: `${path}/diagnostics` };
    /** @type {Diagnostics} */
    const d = await read(call, current);
    const tables = [d.relevance.length > 1 && relevanceTable(d.relevance), d.outliers.length > 0 && outlierTable(d.outliers, model.target)];
    return [
      facts([["RMSE", rounded(d.rmse, 4)], ["R²", rounded(d.r2, 4)], ["NLPD", rounded(d.nlpd, 4)], [`Inside ${percent(d.level)} intervals`, percent(d.coverage)]]),
      h("div", { className: "columns" }, ...tables),
      curl(call),
    ];
  });
  return section("Diagnostics", hint("Each row is predicted from all the others. A forecast is harder than that."), slot.element);
}
