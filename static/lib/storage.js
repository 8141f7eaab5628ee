// What this browser remembers: in `localStorage` for good, and in `sessionStorage` until its tab is closed.

/**
 * Returns the value that is stored under a name.
 * @param {string} name
 * @returns {any} null if there is nothing
 */
export const recall = (name, storage = localStorage) => JSON.parse(storage.getItem(name) ?? "null");

/**
 * Stores a value under a name, as JSON.
 * @param {string} name
 * @param {unknown} value
 */
export const remember = (name, value, storage = localStorage) => storage.setItem(name, JSON.stringify(value));
