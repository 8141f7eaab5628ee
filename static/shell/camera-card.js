import { onClick } from "../lib/controls.js";
import { html, keyed, nothing } from "../lib/lit.js";
import { quoted } from "../lib/words.js";
import { latestDetection } from "./log.js";
import { mismatch, showButtons } from "./saved-cameras.js";
import { settings } from "./settings.js";
import { stage } from "./stage.js";
import { teacher } from "./teacher.js";

const GETTING_READY =
  "Getting ready to spot gestures on this computer. That takes some ten seconds, and happens only once.";

let showsSettings = false;

/**
 * Returns the card with the camera's picture, and what stands on it and under it.
 * @param {Page} page
 */
export function cameraCard(page) {
  const { prompt, compiling, tracking } = stage.status;
  const unused = stage.legend?.unused ?? [];
  const flash = latestDetection();
  const inviting = !stage.source && !prompt && !stage.legend?.guide && !stage.showsPast;
  return html`<section id="stage" class="card" aria-label="Camera" data-source=${stage.source}>
    <div class="picture ${inviting ? "inviting" : ""}">
      ${stage.video} ${stage.canvas} ${page.over?.()}
      ${flash ? keyed(flash, html`<p class="flash" aria-hidden="true"><span>${flash.gesture}</span></p>`) : nothing}
      <p class="prompt" aria-live="assertive">${prompt}</p>
      <div class="invitation" ?hidden=${stage.filming}>
        <p ?hidden=${!inviting}>Raise a hand, and make a gesture</p>
        <div class="row"><button class="primary" name="start" @click=${start}>Start camera</button>${showButtons()}</div>
        <small ?hidden=${!inviting}>No camera? Draw here with the mouse or a finger.</small>
      </div>
    </div>
    <p class="waiting" role="status" aria-label="Waiting">${compiling && !stage.trouble ? GETTING_READY : nothing}</p>
    ${teacher.panel()} ${mismatch()}
    <div class="row">
      <p class="status grow ${statusClass()}" role="status" aria-label="Tracking">${stage.trouble || tracking}</p>
      <button name="stop" ?hidden=${!stage.filming} @click=${() => stage.stop()}>Stop</button>
      <button aria-expanded=${showsSettings} @click=${() => (showsSettings = !showsSettings)}>Settings</button>
    </div>
    <p class="quiet" ?hidden=${!unused.length}>The papers' methods follow one point, so they can't spot ${quoted(unused)}.</p>
    <div class="stack" ?hidden=${!showsSettings}>${settings(page)}</div>
  </section>`;
}

function statusClass() {
  if (stage.trouble) return "bad";
  return stage.status.seesHand ? "good" : "";
}

const start = onClick(() => stage.startCamera());
