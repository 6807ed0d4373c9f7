import { Refusal, key, send } from "./api.js";
import { curl } from "./curl.js";
import { button, form, h, hint, labelled, problem, row, setChildren } from "./dom.js";

/** @import { Call } from "./api.js" */
/** @import { Child } from "./dom.js" */

/** A part of the page that shows the outcome of its latest work, or why that failed. */
export class Slot {
  element = h("div", { className: "slot" });
  #latest = new AbortController();
  #visit;

  /** @param {AbortSignal} visit ends when the reader leaves the view */
  constructor(visit) {
    this.#visit = visit;
  }

  /** @param {(signal: AbortSignal) => Promise<Child[]>} work replaces any that still runs */
  async fill(work) {
    this.#latest.abort();
    this.#latest = new AbortController();
    const signal = AbortSignal.any([this.#visit, this.#latest.signal]);
    this.element.ariaBusy = "true";
    const children = await work(signal).catch((error) => explain(error, () => this.fill(work)));
    if (!signal.aborted) {
      this.element.ariaBusy = null;
      setChildren(this.element, children);
      this.element.querySelector("input[type=password]")?.closest("label")?.focus();
    }
  }

  /** @param {Call} call whose reply is saved as its output */
  download(call) {
    return this.fill(async (signal) => {
      const href = objectURL(await (await send(call, signal)).blob(), signal);
      h("a", { href, download: call.output }).click();
      return [curl(call)];
    });
  }
}

/**
 * @param {Blob} blob
 * @param {AbortSignal} signal frees it
 */
export function objectURL(blob, signal) {
  const url = URL.createObjectURL(blob);
  signal.addEventListener("abort", () => URL.revokeObjectURL(url));
  return url;
}

/**
 * @param {Error} error
 * @param {() => void} retry
 * @returns {Child[]}
 */
function explain(error, retry) {
  if (!(error instanceof Refusal)) {
    return [problem(`The call failed: ${error.message}`), button("Try again", retry)];
  }
  if (error.status === 401) {
    return [problem(key.get() ? "The server does not accept that API key." : "This server needs an API key."), keyForm(retry)];
  }
  const passes = [409, 429].includes(error.status) || error.status >= 500;
  return [problem(error.message), error.status === 403 && keyForm(retry), passes && button("Try again", retry)];
}

/** @param {() => void} retry */
function keyForm(retry) {
  const input = h("input", { type: "password", name: "key", required: true, autocomplete: "off", pattern: "\\s*[!-~]+\\s*" });
  const use = () => {
    key.set(input.value.trim());
    retry();
  };
  return form(use, row(labelled("API key", input), h("button", { className: "primary" }, "Use this key")), hint("It is kept until you close this tab."));
}
