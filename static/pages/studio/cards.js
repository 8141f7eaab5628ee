// A card for each gesture. One of them may be open, with one of its takes.

import { html, nothing, repeat } from "../../lib/lit.js";
import { ask, whenDrawn } from "../../lib/state.js";
import { chooser } from "../../shell/chooser.js";
import { teacher } from "../../shell/teacher.js";
import { Pager } from "../../widgets/pager.js";
import { picture } from "../../widgets/picture.js";
import { gestureEditor, takeEditor } from "./editor.js";
import { findingsOf, health } from "./health.js";

/**
 * Names a gesture or a take: by its id, or else by its name, which is all that a starter and its new copy share.
 * @typedef {{ id: number | null, name: string }} Reference
 */

/** @type {{ gesture?: Reference, take?: Reference }} */
let open = {};
const pager = new Pager();

chooser.switched.listen(() => {
  open = {};
  pager.count = 1;
});

/**
 * Returns the item that a reference names, if it is among these.
 * @template {Reference} T
 * @param {T[]} items
 * @param {Reference | undefined} reference
 */
function among(items, reference) {
  if (reference?.id) return items.find(({ id }) => id === reference.id);
  return items.find(({ name }) => name === reference?.name);
}

/**
 * Opens a gesture's card, and maybe one of its takes. With neither, it closes the open card.
 * @param {typeof open} wanted
 */
async function show(wanted) {
  open = wanted;
  await whenDrawn();
  document.querySelector(".gesture.open")?.scrollIntoView({ block: "nearest" });
}

/** Returns the cards. A gesture that the check finds fault with is shown even if it is on a later page. */
export function cards() {
  const { gestures } = chooser.current;
  const thumbnails = Array.from(
    { length: pager.count },
    (_, page) => ask(`${chooser.path}/thumbnails?page=${page}`).value ?? [],
  );
  /** @type {Map<string, Take[]>} */
  const firstTakes = new Map(thumbnails.flat());
  open.gesture = among(gestures, open.gesture);
  const shown = gestures.filter(({ name }, n) => n < pager.limit || findingsOf(name).length);
  if (!shown.length) return html`<p class="card quiet">No gestures yet. Name one above, and show it to the camera.</p>`;
  return html`<ul class="plain gestures" aria-label="Gestures">
      ${repeat(
        shown,
        ({ id, name }) => id ?? name,
        (gesture) => card(gesture, firstTakes.get(gesture.name) ?? []),
      )}
    </ul>
    ${pager.more(gestures.length)}`;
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
  const takes = all ?? firstTakes;
  const opened = isOpen ? among(takes, open.take) : undefined;
  if (opened) open.take = opened;
  /** @param {Take} take */
  const thumbnail = (take) => {
    const toggle = () => show({ gesture, take: take === opened ? undefined : take });
    return html`<li><button class="thumbnail ${take.enabled ? "" : "off"}" aria-pressed=${take === opened}
    title="Take ${take.name}" @click=${toggle}>
    ${picture(take.stroke, `Take ${take.name}`, { plain: true })}<span aria-hidden="true">${take.name}</span></button></li>`;
  };
  const findings = isOpen ? findingsOf(name) : findingsOf(name).slice(0, 1);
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
