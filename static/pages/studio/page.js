import { html } from "../../lib/lit.js";
import { chooser } from "../../shell/chooser.js";
import { teacher } from "../../shell/teacher.js";
import { cards } from "./cards.js";
import { deleted } from "./deleted.js";
import { summary } from "./health.js";
import { importing, stopImporting } from "./importing.js";
import { negatives } from "./negatives.js";
import { supergestures } from "./supergestures.js";
import { talk } from "./talk.js";
import { toolbar } from "./toolbar.js";

/** @type {Page} */
export const studio = {
  title: "Studio",
  starter: "basics",
  onResult: (result) => talk.onResult(result),
  leave() {
    talk.finish();
    stopImporting();
  },
  beside: () => html`${chooser.loaded ? talk.view() : ""}`,
  view: () => html`<section class="card" aria-label="The vocabulary">
      ${toolbar()} ${teacher.form()} ${importing()}
      <p class="quiet" role="status" aria-label="Taught">${teacher.verdict}</p>
    </section>
    ${chooser.loaded ? [cards(), summary(), supergestures(), negatives(), deleted()] : ""}`,
};
