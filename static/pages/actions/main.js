import { api } from "../../lib/api.js";
import { attempt, find } from "../../lib/dom.js";
import { logDetections } from "../../widgets/log.js";
import { openPage } from "../../widgets/page.js";
import { spotAsSaved } from "../../widgets/setup.js";
import { Bindings } from "./bindings.js";
import { manageTokens } from "./tokens.js";

const kinds = await api("GET", "/action-kinds");
const { link, stage, chooser, arming } = openPage("slides");
spotAsSaved({ link, stage, chooser });
arming.fireFrom(stage);
new Bindings({ list: find("#bindings", HTMLElement), form: find("#binder", HTMLElement), link, chooser, kinds });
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
