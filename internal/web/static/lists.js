import { read } from "./api.js";
import { curl } from "./curl.js";
import { button, h, hint, table } from "./dom.js";
import { counted, when } from "./format.js";
import { Slot } from "./slot.js";

/** @import { Child } from "./dom.js" */
/** @import { Model, StudySummary } from "./types.js" */

/**
 * A table of models or studies, which grows by a page at a time.
 * @template {Model | StudySummary} Item
 * @param {"models" | "studies"} path
 * @param {string[]} headings
 * @param {(item: Item) => Child[]} cells
 * @param {AbortSignal} signal
 */
function list(path, headings, cells, signal) {
  const slot = new Slot(signal);
  /** @type {(earlier: Item[], after: string) => Promise<void>} */
  const load = (earlier, after) => slot.fill(async (current) => {
    const call = { path, query: { after } };
    /** @type {Record<typeof path, Item[]> & {next: string | null}} */
    const page = await read(call, current);
    const [items, next] = [[...earlier, ...page[path]], page.next];
    const rows = items.map((item) => [h("a", { href: `#/${path}/${item.name ?? item.id}` }, item.name ?? item.id), ...cells(item), when(item.created_at)]);
    const showMore = async () => {
      await load(items, next ?? "");
      slot.element.querySelectorAll("a")[items.length]?.focus();
    };
    return [
      items.length > 0 ? table(path, ["Name", ...headings, "Created"], rows) : hint(`There are no ${path} yet.`),
      next && button("Show more", showMore),
      curl(call),
    ];
  });
  load([], "");
  return h("section", {}, slot.element);
}

/** @param {AbortSignal} signal */
export async function modelsView(signal) {
  const cells = (/** @type {Model} */ model) => [model.target, counted(model.n), String(model.inputs.length), model.status];
  return [h("h1", {}, "Models"), list("models", ["Target", "Rows", "Inputs", "Status"], cells, signal)];
}

/** @param {AbortSignal} signal */
export async function studiesView(signal) {
  const cells = (/** @type {StudySummary} */ study) => [study.goal, String(study.parameters.length), counted(study.trial_count)];
  return [
    h("h1", {}, "Studies"),
    hint("A study searches for the best parameters: your program asks it what to try, and tells it the result."),
    list("studies", ["Goal", "Parameters", "Trials"], cells, signal),
  ];
}
