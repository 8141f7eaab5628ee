import { api } from "../../lib/api.js";
import { fileButton } from "../../lib/controls.js";
import { find } from "../../lib/dom.js";
import { render } from "../../lib/lit.js";

const status = find("#restored", HTMLElement);
const listed = (/** @type {string} */ title, /** @type {string[]} */ names) =>
  names.length ? `${title}: ${names.join(", ")}. ` : "";

/** @param {File[]} files */
async function restore([file]) {
  status.textContent = "Restoring…";
  /** @type {Schemas["Restored"]} */
  const {
    vocabularies = [],
    recordings = [],
    already_there = [],
  } = await api("POST", "/restore", file).finally(() => status.replaceChildren());
  const parts = [listed("Restored vocabularies", vocabularies), listed("Restored recordings", recordings)];
  status.textContent = parts.join("") + listed("There already", already_there) || "The file holds no data.";
}

render(fileButton("Restore a download", restore, { accept: ".zip" }), find("#restore", HTMLElement));

// A second click would send the old password after it has been changed.
for (const form of document.forms) {
  form.onsubmit = (event) => {
    if (form.ariaBusy) event.preventDefault();
    form.ariaBusy = "true";
  };
}
