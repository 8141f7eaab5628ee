const LONGEST_STEM = 55; // characters, which leaves room for a number in a name of 60

/**
 * Returns the text with a capital first letter, and with a full stop unless it has an ending already.
 * @param {string} text
 */
export function sentence(text) {
  if (!text) return text;
  const ending = /[.…?]$/.test(text) ? "" : ".";
  return text[0].toUpperCase() + text.slice(1) + ending;
}

/**
 * Returns the names in quotation marks, with commas between them.
 * @param {string[]} names
 */
export const quoted = (names) => names.map((name) => `“${name}”`).join(", ");

/**
 * Returns how often something happened, in words: "once", or "3 times".
 * @param {number} count
 */
export const times = (count) => (count === 1 ? "once" : `${count} times`);

/**
 * Returns `name`, with a number after it if one of the others has it already.
 * @param {string} name
 * @param {{ name: string }[]} others
 */
export function freeName(name, others) {
  const taken = new Set(others.map((other) => other.name));
  const stem = [...name].slice(0, LONGEST_STEM).join("");
  let free = stem;
  for (let number = 2; taken.has(free); number++) free = `${stem} ${number}`;
  return free;
}
