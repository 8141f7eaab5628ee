// A card for each gesture. One of them may be open, with one of its takes.

import { html, nothing, repeat } from "../../lib/lit.js";
import { ask, drawn } from "../../lib/state.js";
import { chooser } from "../../shell/chooser.js";
import { teacher } from "../../shell/teacher.js";
import { PAGE, Pages } from "../../widgets/pages.js";
import { picture } from "../../widgets/picture.js";
import { gestureEditor, takeEditor } from "./editor.js";
import { findingsOf, health } from "./health.js";

/** @typedef {{ id: number | null, name: string }} Which By its id, or by its name in a starter and its new copy. */

/** @type {{ gesture?: Which, take?: Which }} */
let open = {};
const pages = new Pages();

chooser.switched.listen(() => {
  [open, pages.count] = [{}, 1];
});

/**
 * @template {Which} T
 * @param {T[]} items
 * @param {Which | undefined} which
 */
const among = (items, which) => items.find(({ id, name }) => (which?.id ? id === which.id : name === which?.name));

/** @param {typeof open} wanted */
async function show(wanted) {
  open = wanted;
  await drawn();
  document.querySelector(".gesture.open")?.scrollIntoView({ block: "nearest" });
}

export function cards() {
  const { gestures } = chooser.current;
  const thumbnails = Array.from(
    { length: pages.count },
    (_, page) => ask(`${chooser.path}/thumbnails?page=${page}`).value ?? [],
  );
  /** @type {Map<string, Take[]>} */
  const firstTakes = new Map(thumbnails.flat());
  open.gesture = among(gestures, open.gesture);
  const shown = gestures.filter(({ name }, n) => n < PAGE * pages.count || findingsOf(name).length);
  if (!shown.length) return html`<p class="card quiet">No gestures yet. Name one above, and show it to the camera.</p>`;
  return html`<ul class="plain gestures" aria-label="Gestures">
      ${repeat(
        shown,
        ({ id, name }) => id ?? name,
        (gesture) => card(gesture, firstTakes.get(gesture.name) ?? []),
      )}
    </ul>
    ${pages.more(gestures.length)}`;
}

/**
 * @param {Gesture} gesture
 * @param {Take[]} firstTakes
 */
function card(gesture, firstTakes) {
  const { name, stroke, kind, waves } = gesture;
  const isOpen = gesture === open.gesture;
  /** @type {Take[] | undefined} */
  const all = isOpen ? ask(`${chooser.path}/takes?${new URLSearchParams({ gesture: name })}`).value : undefined;
  const [takes, opened] = [all ?? firstTakes, isOpen ? among(all ?? firstTakes, open.take) : undefined];
  if (opened) open.take = opened;
  /** @param {Take} take */
  const thumbnail = (
    take,
  ) => html`<li><button class="thumbnail ${take.enabled ? "" : "off"}" aria-pressed=${take === opened}
    title="Take ${take.name}"    @click=${() => show({ gesture, take: take === opened ? undefined : take })}>
    ${picture(take.stroke, `Take ${take.name}`, { plain: true })}<span aria-hidden="true">${take.name}</span></button></li>`;
  const findings = findingsOf(name).slice(0, isOpen ? undefined : 1);
  return html`<li class="card gesture ${isOpen ? "open" : ""}" aria-label=${name}>
    <div class="head">
      ${stroke ? picture(stroke, `How to make ${name}`) : html`<span></span>`}
      <div><h2>${name} <span class="quiet">${waves ? "motion" : kind}</span></h2>${health(gesture)}</div>
    </div>
    ${findings.map(({ problem, advice }) => html`<p class="finding">${problem} <span class="quiet">${advice}</span></p>`)}
    <ul class="plain takes" aria-label="Takes of ${name}">
      ${takes.map(thumbnail)}
      <li class="quiet" ?hidden=${takes.length >= gesture.takes || !takes.length}>+${gesture.takes - takes.length}</li>
    </ul>
    ${opened ? takeEditor(gesture, opened) : nothing}
    ${isOpen ? gestureEditor(gesture) : nothing}
    <div class="row small">
      <button ?disabled=${teacher.hasTake} @click=${() => teacher.teach(name, 1)}>Add a take</button>
      <button aria-expanded=${isOpen} @click=${() => show(isOpen ? {} : { gesture })}>${isOpen ? "Close" : "Edit"}</button>
    </div>
  </li>`;
}
