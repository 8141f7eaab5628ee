import { Bindings } from "../actions/bindings.js";
import { manageTokens } from "../actions/tokens.js";
import { api } from "../api.js";
import { attempt, find } from "../dom.js";
import { Link } from "../stream/link.js";
import { Arming } from "../widgets/arming.js";
import { Chooser } from "../widgets/chooser.js";
import { logDetections } from "../widgets/log.js";
import { spotAsSaved } from "../widgets/setup.js";
import { Stage } from "../widgets/stage.js";

const link = new Link();
const stage = new Stage(link);
const chooser = new Chooser(link, "slides");
spotAsSaved({ link, stage, chooser });
new Arming(link).fireFrom(stage);
new Bindings({ list: find("#bindings", HTMLElement), form: find("#binder", HTMLElement), link, chooser });
manageTokens(find("#tokens", HTMLElement), link);
link.results.listen(({ lanes: [{ detections }] }) => logDetections(find("#log", HTMLElement), detections));

const keys = find("#keys", HTMLInputElement);
const showKeys = attempt(async () => {
  const { on, obstacle } = await api("GET", "/keys");
  keys.checked = on;
  find("#obstacle", HTMLElement).textContent = obstacle;
});
keys.onchange = attempt(() => api("PUT", "/keys", { on: keys.checked }).finally(showKeys));
link.changed.listen(showKeys);
showKeys();
