/**
 * One request, which can be sent or written as a curl command. Empty values in query and fields are left out.
 * @typedef {object} Call
 * @property {string} path relative to the page
 * @property {"GET" | "POST" | "DELETE"} [method] the default is POST with a body, and GET without
 * @property {Record<string, string>} [query]
 * @property {File} [file] a table
 * @property {Record<string, string>} [fields] of the form that holds the table
 * @property {object} [json]
 * @property {string} [accept]
 * @property {string} [output] the name of the file that the reply is saved as
 */

/** The key lives as long as the tab, and is sent only in the Authorization header. */
export const key = {
  get: () => sessionStorage.getItem("key") ?? "",
  /** @param {string} value */
  set: (value) => sessionStorage.setItem("key", value),
};

/** A reply with an error status. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} detail
   */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

/** @param {Record<string, string>} [options] */
export function given(options = {}) {
  return Object.entries(options).filter(([, value]) => value !== "");
}

/** @param {Call} call */
export function urlOf(call) {
  const url = new URL(call.path, document.baseURI);
  url.search = new URLSearchParams(given(call.query)).toString();
  return url.href;
}

/** @param {Call} call */
function bodyOf(call) {
  if (!call.file) {
    return call.json && JSON.stringify(call.json);
  }
  const form = new FormData();
  form.append("data", call.file);
  for (const [name, value] of given(call.fields)) {
    form.append(name, value);
  }
  return form;
}

/**
 * @param {Call} call
 * @param {AbortSignal} signal
 * @throws {Refusal}
 */
export async function send(call, signal) {
  const headers = given({ Authorization: key.get() && `Bearer ${key.get()}`, Accept: call.accept ?? "" });
  const body = bodyOf(call);
  const reply = await fetch(urlOf(call), { method: call.method ?? (body ? "POST" : "GET"), headers, body, signal });
  if (reply.ok) {
    return reply;
  }
  const isProblem = reply.headers.get("Content-Type") === "application/problem+json";
  throw new Refusal(reply.status, isProblem ? (await reply.json()).detail : `the server answered ${reply.status} ${reply.statusText}`);
}

/**
 * @template T
 * @param {Call} call
 * @param {AbortSignal} signal
 * @returns {Promise<T>}
 */
export async function read(call, signal) {
  return (await send(call, signal)).json();
}
