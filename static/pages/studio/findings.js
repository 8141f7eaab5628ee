import { html } from "../../vendor/lit-html/lit-html.js";

/**
 * The check's report.
 * @param {Schemas["Report"]} report
 * @param {(gesture: string) => void} open
 */
export function findings({ findings, fire, leave_one_out }, open) {
  const items = findings.map(
    ({ gesture, problem, advice }) => html`<li class="row small">
      <p class="grow"><strong>${problem}</strong> ${advice}</p>
      <button @click=${() => open(gesture)}>Open ${gesture}</button>
    </li>`,
  );
  const accuracy =
    leave_one_out === null
      ? "With two takes of a gesture, each is tested against the rest."
      : `Leave-one-out accuracy: ${Math.round(100 * leave_one_out)}% of takes fire when the spotter isn't taught them.`;
  return html`${items.length ? html`<ul class="plain scrolls short">${items}</ul>` : html`<p>Nothing is wrong.</p>`}
    <p class="quiet">${fire === null ? "" : `Played back, ${Math.round(100 * fire)}% of the takes fire their gesture.`} ${accuracy}</p>`;
}
