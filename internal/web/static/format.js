/**
 * Writes a number to a few significant digits, but with all of its whole part.
 * @param {number | null | undefined} value
 * @param {number} [digits]
 */
export function rounded(value, digits = 5) {
  if (value === null || value === undefined) {
    return "–";
  }
  const whole = Math.abs(value) < 1e15 ? Math.round(Math.abs(value)).toString().length : 0;
  return String(Number(value.toPrecision(Math.max(digits, whole))));
}

/** @param {number} share */
export function percent(share) {
  return `${Number((100 * share).toFixed(1))}%`;
}

/** @param {number} count */
export function counted(count) {
  return count.toLocaleString("en");
}

/** @param {string} time */
export function when(time) {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/**
 * Joins names for an option such as inputs, with quotes around those that need them.
 * @param {string[]} names
 */
export function optionList(names) {
  return names.map((name) => (/[,"\n]/.test(name) ? `"${name.replaceAll('"', '""')}"` : name)).join(",");
}
