// Builders of elements. Strings always become text nodes, so nothing that users wrote is read as HTML.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  setChildren(element, children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function setChildren(element, children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
}

/**
 * @param {string} title
 * @param {...Child} children
 */
export function section(title, ...children) {
  return h("section", {}, h("h2", {}, title), ...children);
}

/** @param {...Child} children */
export function row(...children) {
  return h("div", { className: "row" }, ...children);
}

/**
 * @param {string} name
 * @param {HTMLInputElement | HTMLSelectElement} control
 */
export function labelled(name, control) {
  return control.type === "checkbox" ? h("label", { className: "check" }, control, name) : h("label", {}, h("span", {}, name), control);
}

/**
 * @param {string} name
 * @param {string[]} values the empty one is shown as "automatic"
 */
export function select(name, values) {
  return h("select", { name }, ...values.map((value) => h("option", { value }, value || "automatic")));
}

/**
 * @param {string} name
 * @param {() => void} onclick
 */
export function button(name, onclick) {
  return h("button", { type: "button", onclick }, name);
}

/**
 * A form that stays on the page when it is submitted.
 * @param {() => void} submit
 * @param {...Child} children
 */
export function form(submit, ...children) {
  const element = h("form", {}, ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  return element;
}

/**
 * A table that scrolls sideways, by keyboard too, where it is too wide.
 * @param {string} name
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function table(name, headings, rows) {
  const head = h("tr", {}, ...headings.map((heading) => h("th", { scope: "col" }, heading)));
  const body = rows.map((cells) => h("tr", {}, ...cells.map((cell) => h("td", {}, cell))));
  const whole = h("table", {}, h("thead", {}, head), h("tbody", {}, ...body));
  return h("div", { className: "scroll", tabIndex: 0, role: "region", ariaLabel: name }, whole);
}

/** @param {[string, string][]} pairs names and values */
export function facts(pairs) {
  return h("dl", {}, ...pairs.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))));
}

/** @param {string} text */
export function problem(text) {
  return h("p", { className: "problem", role: "alert" }, text);
}

/** @param {string} text */
export function hint(text) {
  return h("p", { className: "hint" }, text);
}
