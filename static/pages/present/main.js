import { attempt, find } from "../../lib/dom.js";
import { picked } from "../../lib/files.js";
import { GestureList } from "../../widgets/gestures.js";
import { openPage } from "../../widgets/page.js";
import { spotAsSaved } from "../../widgets/setup.js";
import { lessons, openPdf } from "./decks.js";
import { FullScreen } from "./fullscreen.js";
import { Presenter } from "./presenter.js";
import { COMMANDS, Show } from "./show.js";

const LEAVE_AFTER_MS = 10_000; // from "quit" to leaving full screen, which no gesture could enter again

const part = (/** @type {string} */ id) => find(`#${id}`, HTMLElement);
const { link, stage, chooser, arming } = openPage("slides", true);
const gestures = new GestureList(part("gestures"));
const show = new Show(lessons(chooser));
const presenter = new Presenter({ show, stage });
const project = show.projector(part("slide"));
spotAsSaved({ link, stage, chooser }, { keys: false }); // they would land in this page, and turn two slides
arming.fireFrom(stage);
arming.heedWaking(chooser);
const screen = new FullScreen(part("screen"), part("leave"));

let leaving = 0;
show.moved.listen(() => {
  part("number").textContent = show.position;
  part("ended").hidden = !show.ended;
  clearTimeout(leaving);
  if (show.ended) leaving = setTimeout(() => screen.leave(), LEAVE_AFTER_MS);
  project();
});
show.moved.tell();

chooser.loaded.listen(() => {
  const known = chooser.current.gestures.filter(({ name }) => COMMANDS.includes(name.toLowerCase()));
  gestures.show(chooser.current.gestures);
  part("unbound").textContent = known.length ? "" : `To turn slides, name gestures ${COMMANDS.join(", ")}.`;
  project();
});

const cues = () => [part("cue"), presenter.cue].filter((cue) => cue !== null);
/** @param {"off" | "unseen" | "seen" | "trouble"} state */
function cueHand(state) {
  for (const cue of cues()) if (cue.getAttribute("data-hand") !== state) cue.setAttribute("data-hand", state);
}
stage.switched.listen(() => {
  cueHand("off");
  if (stage.source === "camera") part("screen").focus({ preventScroll: true }); // or Space would press Stop
});
link.trouble.listen(() => cueHand("trouble"));
link.connection.listen((state) => state !== "up" && stage.source && cueHand("trouble"));
link.results.listen(({ sample, lanes: [{ progress }], meant = [] }) => {
  gestures.advance(progress);
  if (stage.source === "camera") cueHand(sample[1] === null ? "unseen" : "seen");
  for (const gesture of meant) {
    const command = gesture.toLowerCase();
    if (arming.on && COMMANDS.includes(command) && (!show.ended || command === "quit")) show.do(command);
    for (const label of cues().flatMap((cue) => [...cue.children])) {
      label.textContent = arming.on ? gesture : `${gesture} (disarmed)`;
      label.animate({ opacity: [1, 1, 0], offset: [0, 0.7] }, 1800);
    }
  }
});

addEventListener("keydown", show.press);
// A clicker's "start" button. Reloading would lose the PDF.
addEventListener("keydown", (event) => {
  if (event.key !== "F5" || event.ctrlKey) return;
  event.preventDefault();
  part("full").click();
});
part("next").onclick = () => show.do("next");
part("previous").onclick = () => show.do("previous");
part("resume").onclick = () => show.do("quit");
part("slide").onclick = () => screen.on && show.do("next");
part("presenter").onclick = attempt(() => {
  part("screen").focus();
  presenter.open();
});
part("full").onclick = attempt(() => screen.enter());
part("pdf").onchange = picked(
  attempt(async ([file]) => {
    show.open(await openPdf(file));
    part("screen").focus();
  }),
);
