import { html } from "../../lib/lit.js";

/**
 * @typedef {object} Outcome
 * @property {string} title of the method
 * @property {[title: string, text: string][]} text its figures, in the same order for every method
 * @property {[drawn: string | null, reported: string | null, count: number][]} confusion
 * @property {string} [plot] its address
 */

/**
 * Returns the table of every method's figures, and each method's confusions and plot.
 * @param {Outcome[]} outcomes
 */
export function results(outcomes) {
  const titles = outcomes[0].text.map(([title]) => title);
  const columns = outcomes.map(({ text }) => text.map(([, figure]) => figure));
  /** @type {(title: string, index: number) => unknown} */
  const row = (title, index) =>
    html`<tr><th scope="row">${title}</th>${columns.map((figures) => html`<td>${figures[index]}</td>`)}</tr>`;
  return html`<h2>Results</h2>
    <div class="scrolls" tabindex="0" role="group" aria-label="Figures">
      <table>
        <thead><tr><td></td>${outcomes.map(({ title }) => html`<th scope="col">${title}</th>`)}</tr></thead>
        <tbody>
          ${titles.map(row)}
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

/**
 * Returns the table of how often each gesture was reported as each other one, or as nothing.
 * @param {Outcome} outcome
 */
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
