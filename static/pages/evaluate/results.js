import { html } from "../../lib/lit.js";

/**
 * @typedef {object} Outcome
 * @property {string} title of the method
 * @property {[title: string, text: string][]} text
 * @property {[drawn: string | null, reported: string | null, count: number][]} confusion
 * @property {string} [plot] its address
 */

/** @param {Outcome[]} outcomes */
export function results(outcomes) {
  return html`<h2>Results</h2>
    <div class="scrolls" tabindex="0" role="group" aria-label="Figures">
      <table>
        <thead><tr><td></td>${outcomes.map(({ title }) => html`<th scope="col">${title}</th>`)}</tr></thead>
        <tbody>
          ${outcomes[0].text.map(
            ([title], row) =>
              html`<tr><th scope="row">${title}</th>${outcomes.map(({ text }) => html`<td>${text[row][1]}</td>`)}</tr>`,
          )}
        </tbody>
      </table>
    </div>
    ${outcomes.map(
      (outcome) => html`<div class="method">
        ${confusion(outcome)}
        ${outcome.plot && html`<img src=${outcome.plot} alt="Errors of ${outcome.title} against its threshold">`}
      </div>`,
    )}`;
}

/** @param {Outcome} outcome */
function confusion({ title, confusion }) {
  const gestures = new Set(confusion.flat().filter((name) => typeof name === "string"));
  const names = [null, ...[...gestures].sort()];
  const counts = new Map(confusion.map(([drawn, reported, count]) => [JSON.stringify([drawn, reported]), count]));
  /** @param {string | null} drawn */
  const row = (drawn) => html`<tr><th scope="row">${drawn ?? "nothing"}</th>
    ${names.map((name) => html`<td class=${name === drawn ? "" : "wrong"}>${counts.get(JSON.stringify([drawn, name]))}</td>`)}
  </tr>`;
  return html`<div class="scrolls" tabindex="0" role="group" aria-label="Confusions of ${title}">
    <table>
      <caption>${title} <span class="quiet">made ↓, reported →</span></caption>
      <thead><tr><td></td>${names.map((name) => html`<th scope="col">${name ?? "nothing"}</th>`)}</tr></thead>
      <tbody>${names.map(row)}</tbody>
    </table>
  </div>`;
}
