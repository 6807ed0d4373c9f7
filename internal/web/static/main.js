import { h, problem } from "./dom.js";
import { fitView } from "./fit.js";
import { modelsView, studiesView } from "./lists.js";
import { modelView } from "./model.js";
import { Slot } from "./slot.js";
import { studyView } from "./study.js";

/** @import { Child } from "./dom.js" */

/** @type {[RegExp, (signal: AbortSignal, id: string) => Promise<Child[]>][]} */
const routes = [
  [/^(#\/?)?$/, fitView],
  [/^#\/models$/, modelsView],
  [/^#\/models\/(\w[\w.-]*)$/, modelView],
  [/^#\/studies$/, studiesView],
  [/^#\/studies\/(\w[\w.-]*)$/, studyView],
];

/** @param {AbortSignal} signal */
async function view(signal) {
  for (const [pattern, build] of routes) {
    const match = pattern.exec(location.hash);
    if (match) {
      return build(signal, match[1]);
    }
  }
  return [h("h1", {}, "Not found"), problem("The page has no such view.")];
}

let visit = new AbortController();

async function navigate() {
  visit.abort();
  visit = new AbortController();
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#/${location.hash.split("/")[1] ?? ""}` ? "page" : null;
  }
  const slot = new Slot(visit.signal);
  document.querySelector("main")?.replaceChildren(slot.element);
  await slot.fill(view);
  const heading = slot.element.querySelector("h1");
  if (heading) {
    document.title = `${heading.textContent} · gpserver`;
    heading.tabIndex = -1;
    heading.focus();
  }
}

addEventListener("hashchange", navigate);
navigate();
