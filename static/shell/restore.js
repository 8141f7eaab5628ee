// Restores a download of everything, and says what has come back.

import { api } from "../lib/api.js";

/**
 * Returns what a restore has brought back, in sentences.
 * @param {Schemas["Restored"]} restored
 */
export function summaryOf({ vocabularies = [], recordings = [], already_there = [], notes = [] }) {
  const listed = (/** @type {string} */ title, /** @type {string[]} */ names) =>
    names.length ? [`${title}: ${names.join(", ")}.`] : [];
  const sentences = [
    ...listed("Restored vocabularies", vocabularies),
    ...listed("Restored recordings", recordings),
    ...listed("There already", already_there),
    ...notes,
  ];
  return sentences.join(" ") || "The file holds no data.";
}

/**
 * Restores a download, and returns what has come back, in sentences.
 * @param {File} file
 */
export const restore = async (file) => summaryOf(await api("POST", "/restore", file));
