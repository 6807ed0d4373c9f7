import { given, key, urlOf } from "./api.js";
import { button, h } from "./dom.js";

/** @import { Call } from "./api.js" */

/**
 * Quotes one word for a shell. Control characters are spelt out, since a terminal obeys them even within quotes.
 * @param {string} word
 */
function quoted(word) {
  if (/^[\w@%+=:,./-]+$/.test(word)) {
    return word;
  }
  const bytes = (/** @type {string} */ char) => encodeURIComponent(char).replaceAll("%", "\\x");
  return `'${word.replaceAll("'", "'\\''").replace(/\p{Cc}/gu, (char) => `'$'${bytes(char)}''`)}'`;
}

/**
 * The words that send a table. curl -F reads a meaning into semicolons, quotes and some first characters, which --form-string does not.
 * @param {File} file
 * @param {Call["fields"]} fields
 */
function formWords(file, fields) {
  const plain = /^\w[\w.-]*$/;
  const name = plain.test(file.name) ? file.name : `"./${file.name.replace(/["\\]/g, "\\$&")}"`;
  return ["-F", `data=@${name}`, ...given(fields).flatMap(([field, value]) => [plain.test(value) ? "-F" : "--form-string", `${field}=${value}`])];
}

/**
 * The command that makes a call. It names the key by a variable, and so is safe to pass on.
 * @param {Call} call
 */
export function command(call) {
  const words = [
    ...(call.method ? ["-X", call.method] : []),
    ...(call.accept ? ["-H", `Accept: ${call.accept}`] : []),
    ...(call.file ? formWords(call.file, call.fields) : []),
    ...(call.json ? ["-d", JSON.stringify(call.json)] : []),
    ...(call.output ? ["-o", call.output] : []),
    urlOf(call),
  ];
  return ["curl", ...(key.get() ? ['-H "Authorization: Bearer $GPSERVER_KEY"'] : []), ...words.map(quoted)].join(" ");
}

/**
 * A call's command, with a button that copies it. Without HTTPS a browser has no clipboard to offer, and it is selected.
 * @param {Call} call
 */
export function curl(call) {
  const code = h("code", {}, command(call));
  const copy = button("Copy", async () => {
    try {
      await navigator.clipboard.writeText(command(call));
      copy.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(code);
      copy.textContent = "Selected";
    }
  });
  copy.ariaLive = "polite";
  copy.addEventListener("blur", () => (copy.textContent = "Copy"));
  return h("div", { className: "curl" }, copy, code);
}
