import { api } from "../../lib/api.js";
import { attempt, find } from "../../lib/dom.js";
import { picked } from "../../lib/files.js";

const status = find("#restored", HTMLElement);
const listed = (/** @type {string} */ title, /** @type {string[]} */ names) =>
  names.length ? `${title}: ${names.join(", ")}. ` : "";

find("#restore", HTMLInputElement).onchange = picked(
  attempt(async ([file]) => {
    status.textContent = "Restoring…";
    /** @type {Schemas["Restored"]} */
    const {
      vocabularies = [],
      recordings = [],
      already_there = [],
    } = await api("POST", "/restore", file).finally(() => status.replaceChildren());
    const parts = [listed("Restored vocabularies", vocabularies), listed("Restored recordings", recordings)];
    status.textContent = parts.join("") + listed("There already", already_there) || "The file holds no data.";
  }),
);
