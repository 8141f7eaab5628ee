import { api } from "../../lib/api.js";
import { attempt, find, latest } from "../../lib/dom.js";
import { readTrack as read } from "../../lib/files.js";
import { keyed } from "../../vendor/lit-html/directives/keyed.js";
import { html, render } from "../../vendor/lit-html/lit-html.js";
import { openPage } from "../../widgets/page.js";
import { SetupControls } from "../../widgets/setup.js";
import { stroke } from "../../widgets/stroke.js";
import { Teacher } from "../../widgets/teacher.js";
import { TrackingChoice } from "../../widgets/tracking.js";
import { edit } from "../../widgets/undo.js";
import { Editor } from "./editor.js";
import { findings } from "./findings.js";
import { lists } from "./lists.js";
import { Talk } from "./talk.js";
import { toolbar } from "./toolbar.js";

const ADVICE_AFTER_MS = 500; // so that the server reopens the cameras' spotters first

const part = (/** @type {string} */ id) => find(`#${id}`, HTMLElement);
const { link, stage, chooser } = openPage("basics");
const setup = new SetupControls(chooser, new TrackingChoice(stage));
const teacher = new Teacher({ element: part("teach"), link, stage, chooser });
const readTrack = (/** @type {File} */ file) => read(file, stage, link);
const editor = new Editor({ element: part("editor"), chooser, readTrack, record: (name) => teacher.teach(name) });
const talk = new Talk({ element: part("talk"), link, stage, chooser, readTrack });

/** @param {Take[]} negatives */
function showNegatives(negatives) {
  const items = negatives.map(({ id, stroke: sketch }) => {
    const remove = () => edit("Deleted a negative example.", ["PATCH", `/negatives/${id}`, { deleted: true }]);
    return html`<li class="small">${stroke(sketch, "A negative example")}<button @click=${attempt(remove)}>Delete</button></li>`;
  });
  const empty = html`<p class="quiet">None. Add them from your talk, or with “That was wrong” on the live page.</p>`;
  render(items.length ? html`<ul class="gestures">${items}</ul>` : empty, part("negatives"));
}

const showDeleted = attempt(
  latest(async () => {
    /** @type {Schemas["Deleted"][]} */
    const deleted = await api("GET", "/deleted");
    const items = deleted.map(({ kind, name, within, restore }) => {
      const bringBack = attempt(() => edit(`Restored “${name}”.`, [restore.method, restore.path, restore.body]));
      return html`<li class="row small" aria-label="Deleted ${kind} ${name}">
        <span class="grow">${name} <span class="quiet">${kind}${within && ` of ${within}`}</span></span>
        <button @click=${bringBack}>Restore</button></li>`;
    });
    const title = html`<h2>Recently deleted <span class="quiet">kept for seven days</span></h2>`;
    const empty = attempt(() => confirm("Delete all of these for good?") && api("DELETE", "/deleted"));
    const button = html`<div class="row"><button @click=${empty}>Delete these for good</button></div>`;
    render(html`${title}<ul class="plain scrolls">${items}</ul>${button}`, part("deleted"));
    part("deleted").hidden = !items.length;
  }),
);

/** @param {string} gesture */
async function reveal(gesture) {
  await editor.open(gesture);
  find("fieldset", HTMLElement, part("editor")).scrollIntoView({ block: "nearest" });
}

/** @type {Record<string, (answer: any) => void>} */
const ADVICE = {
  negatives: showNegatives,
  check: (report) => render(findings(report, reveal), part("check")),
  talk: (report) => talk.show(report),
  supergestures: (answer) => render(lists(answer, chooser.current), part("supergestures")),
};

let asking = new AbortController();
const advise = latest(async () => {
  await new Promise((resolve) => setTimeout(resolve, ADVICE_AFTER_MS));
  const { current } = chooser;
  for (const [name, show] of Object.entries(ADVICE)) {
    const answer = await api("GET", `/vocabularies/${current.key}/${name}`, undefined, asking.signal).catch(
      (error) => error,
    );
    if (current !== chooser.current) return;
    if (answer instanceof Error) throw answer;
    show(answer);
    part(name).ariaBusy = "false";
  }
});

setup.changed.listen(attempt(async () => stage.showLegend((await link.call("open", setup.opening)).lanes?.[0].legend)));
chooser.loaded.listen(() => {
  asking.abort();
  asking = new AbortController();
  render(keyed(chooser.current.key, toolbar(chooser)), part("toolbar"));
  for (const name of Object.keys(ADVICE)) part(name).ariaBusy = "true";
  attempt(advise)();
  showDeleted();
});
