// The controls of the open gesture, and of its open take.

import { api } from "../../lib/api.js";
import {
  checkbox,
  fileButton,
  nameField,
  onChange,
  onClick,
  onSubmit,
  options,
  saved,
  slider,
} from "../../lib/controls.js";
import { html, keyed } from "../../lib/lit.js";
import { freeName } from "../../lib/words.js";
import { chooser } from "../../shell/chooser.js";
import { stage } from "../../shell/stage.js";
import { picture } from "../../widgets/picture.js";

const KINDS = {
  pose: "A pose fires when it is held for a moment.",
  motion: "A motion of the fingers or the wrist fires as it ends.",
  wave: "A wave fires once, however long it goes on.",
  stroke: "A stroke fires as its path ends.",
};

/** @type {[string, string][]} */
const SIDES = [
  ["", "either hand"],
  ["left", "the left hand only"],
  ["right", "the right hand only"],
];

/** @param {Gesture} gesture */
export function gestureEditor({ name, sensitivity, kind, chosen_kind, waves, paired, side }) {
  const change = (/** @type {string} */ verb, /** @type {object} */ fields) =>
    chooser.changeGesture(`${verb} “${name}”.`, name, fields);
  const copy = () =>
    chooser.change(`Copied “${name}”.`, () => [
      "POST",
      `${chooser.path}/gestures`,
      { name: freeName(name, chooser.current.gestures), copy_of: chooser.gesture(name).id },
    ]);
  const addFiles = async (/** @type {File[]} */ files) => {
    for (const file of files) {
      const { key } = chooser.current;
      const body = { gesture: name, samples: await stage.readTrack(file), cut: true };
      if (key !== chooser.current.key) throw new Error(`${file.name} wasn't added, since the vocabulary has changed.`);
      await chooser.change(`Added ${file.name} to “${name}”.`, () => ["POST", `${chooser.path}/takes`, body]);
    }
  };
  const foundKind = kind && !chosen_kind ? `: a ${kind}` : "";
  /** @type {[string, string][]} */
  const kindChoices = [
    ["", `what its takes look like${foundKind}`],
    ["pose", "a pose"],
    ["motion", "a motion"],
    ["stroke", "a stroke"],
  ];
  return html`<div class="stack small" role="group" aria-label="The open gesture">
    <div class="row">
      <span aria-hidden="true">Name</span> ${nameField("Name of the gesture", name, (to) => change("Renamed", { name: to }))}
      ${slider("Its own sensitivity", sensitivity, (value) => change("Changed the sensitivity of", { sensitivity: value }))}
    </div>
    <div class="row">
      <label class="inline">Treat it as
        <select @change=${onChange((select) => change("Changed the kind of", { kind: select.value || null }))}>
          ${options(kindChoices, chosen_kind ?? "")}
        </select>
      </label>
      <label class="inline" ?hidden=${paired}>Made with
        <select @change=${onChange((select) => change("Changed the hand of", { side: select.value || null }))}>
          ${options(SIDES, side ?? "")}
        </select>
      </label>
      <p class="grow quiet" role="status" aria-label="Kind">${kind && KINDS[waves ? "wave" : kind]}
        ${paired ? "It needs both hands." : ""}</p>
    </div>
    <div class="row">
      ${fileButton("Add takes from files", addFiles, { multiple: true })}
      <button @click=${onClick(copy)}>Copy gesture</button>
      <button class="bad" @click=${onClick(() => change("Deleted", { deleted: true }))}>Delete gesture</button>
    </div>
  </div>`;
}

/**
 * Returns a take's path in the API. A starter's takes have none, so then it is that of their namesake in the user's
 * copy.
 * @param {Gesture} gesture
 * @param {Take} take
 */
async function pathOf(gesture, { id, name }) {
  if (id) return `/takes/${id}`;
  /** @type {Take[]} */
  const takes = await api("GET", `${chooser.path}/takes?${new URLSearchParams({ gesture: gesture.name })}`);
  const found = takes.find((take) => take.name === name)?.id;
  if (!found) throw new Error(`In “${chooser.current.name}”, “${gesture.name}” has no take ${name}.`);
  return `/takes/${found}`;
}

/**
 * @param {Gesture} gesture
 * @param {Take} take
 */
export function takeEditor(gesture, take) {
  const { name, enabled, mirrored, trim, span, stroke } = take;
  const change = (/** @type {string} */ verb, /** @type {object} */ fields) =>
    chooser.change(`${verb} take ${name}.`, async () => ["PATCH", await pathOf(gesture, take), fields]);
  const copy = () =>
    chooser.change(`Copied take ${name}.`, async () => ["POST", `${await pathOf(gesture, take)}/copies`]);
  const move = onSubmit((typed) =>
    chooser.change(`Moved take ${name}.`, async () => [
      "PATCH",
      await pathOf(gesture, take),
      { gesture_id: chooser.gesture(String(typed.get("to"))).id },
    ]),
  );
  const [spanStart, spanEnd] = span;
  const seconds = spanEnd - spanStart;
  const ends = trim ?? span;
  /**
   * Returns a slider for one end of the trim, in percent of the whole take.
   * @param {string} title
   * @param {0 | 1} index which of `ends` it moves
   */
  const trimmer = (title, index) => {
    const percent = Math.round((100 * (ends[index] - spanStart)) / seconds);
    const slide = onChange((input) => {
      const time = spanStart + (input.valueAsNumber / 100) * seconds;
      return change("Trimmed", { trim: ends.with(index, time) });
    });
    return html`<label class="inline grow">${title}
      <input type="range" .value=${saved(String(percent))} @change=${slide}>
    </label>`;
  };
  const others = chooser.current.gestures.filter((other) => other !== gesture);
  const controls = html`<div class="take small" role="group" aria-label="The open take">
    ${picture(stroke, "The take, as it is used")}
    <div class="stack">
      <div class="row">${trimmer("Start", 0)} ${trimmer("End", 1)}</div>
      <div class="row">
        <span aria-hidden="true">Take</span> ${nameField("Name of the take", name, (to) => change("Renamed", { name: to }))}
        ${checkbox("On", enabled, (on) => change(on ? "Switched on" : "Switched off", { enabled: on }))}
        ${checkbox("Mirrored", mirrored, (on) => change("Mirrored", { mirrored: on }))}
      </div>
      <form class="row" @submit=${move}>
        <button type="button" @click=${onClick(copy)}>Copy take</button>
        <button type="button" class="bad" @click=${onClick(() => change("Deleted", { deleted: true }))}>Delete take</button>
        <button ?hidden=${!others.length}>Move to</button>
        <select name="to" aria-label="Another gesture" ?hidden=${!others.length}>
          ${others.map(({ name }) => html`<option value=${name}>${name}</option>`)}
        </select>
      </form>
    </div>
  </div>`;
  return keyed(take.id, controls);
}
