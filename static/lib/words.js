/** @param {string} text */
export function sentence(text) {
  return text && text[0].toUpperCase() + text.slice(1) + (/[.…?]$/.test(text) ? "" : ".");
}

/** @param {string[]} names */
export const quoted = (names) => names.map((name) => `“${name}”`).join(", ");

/** @param {number} count */
export const times = (count) => (count === 1 ? "once" : `${count} times`);

/**
 * A name like `name` that isn't taken.
 * @param {string} name
 * @param {{ name: string }[]} others
 */
export function freeName(name, others) {
  const [taken, stem] = [new Set(others.map((other) => other.name)), [...name].slice(0, 55).join("")];
  let free = stem;
  for (let number = 2; taken.has(free); number++) free = `${stem} ${number}`;
  return free;
}
