// The Account page: restoring a download, and guarding its forms against a second click.

import { fileButton } from "../../lib/controls.js";
import { find } from "../../lib/dom.js";
import { render } from "../../lib/lit.js";
import { restore } from "../../shell/restore.js";

const status = find("#restored", HTMLElement);

/** @param {File[]} files */
async function restoreFile([file]) {
  status.textContent = "Restoring…";
  status.textContent = await restore(file).finally(() => status.replaceChildren());
}

render(fileButton("Restore a download", restoreFile, { accept: ".zip" }), find("#restore", HTMLElement));

// A second click would send the old password after it has been changed.
for (const form of document.querySelectorAll("form:not(#download)")) {
  form.addEventListener("submit", (event) => {
    if (form.ariaBusy) event.preventDefault();
    form.ariaBusy = "true";
  });
}
