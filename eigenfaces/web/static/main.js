// Starts the page. core/ is its machinery, parts/ what screens are built from, and screens/ has a
// module for each address.

import { takeToken } from "./core/api.js";
import { undo, watchUndo } from "./core/decisions.js";
import { $, $$, isTyping, setText } from "./core/dom.js";
import { icon } from "./core/icons.js";
import { lock, screen, startRouter } from "./core/router.js";
import { onStatus, startWatching } from "./core/status.js";
import { complain } from "./core/toast.js";
import { number } from "./core/words.js";
import { onPhotos } from "./parts/dropping.js";
import { showKeys } from "./parts/keys.js";
import { showScan } from "./parts/scan.js";
import { groupScreen } from "./screens/group.js";
import { identify, identifyScreen } from "./screens/identify.js";
import { ignoredScreen } from "./screens/ignored.js";
import { peopleScreen } from "./screens/people.js";
import { personScreen } from "./screens/person.js";
import { photoScreen } from "./screens/photo.js";
import { reviewScreen } from "./screens/review.js";
import { searchScreen } from "./screens/search.js";

const SCREENS = {
  people: peopleScreen,
  group: groupScreen,
  person: personScreen,
  review: reviewScreen,
  search: searchScreen,
  photo: photoScreen,
  identify: identifyScreen,
  ignored: ignoredScreen,
};

function onKey(event) {
  if (event.defaultPrevented || event.altKey || $("dialog[open]")) return;
  const key = event.key?.toLowerCase();
  const held = event.ctrlKey || event.metaKey;
  // A field keeps its keys, but an empty one has no use for Ctrl+Z or Escape.
  const spare = !event.target.value && (key === "escape" || (held && key === "z"));
  if (isTyping(event.target) && !spare) return;
  if (key === "z" && !event.shiftKey) {
    event.preventDefault();
    if (!event.repeat) undo();
  } else if (key === "?") showKeys();
  else if (!held && /^[1-5]$/.test(key)) $$("nav a")[key - 1].click();
  else screen()?.key?.(event);
}

for (const element of $$("[data-icon]")) element.prepend(icon(element.dataset.icon));
$("#undo").onclick = undo;
$("#keys").onclick = showKeys;
addEventListener("keydown", onKey);
addEventListener("locked", () => {
  lock();
  $("#app").hidden = true;
  $("#locked").hidden = false;
});
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  complain(event.reason.message);
});

takeToken();
watchUndo((latest) => {
  $("#undo").disabled = !latest;
  $("#undo").title = latest ? `Undo: ${latest}` : "";
});
onPhotos((files) => (screen()?.drop ?? identify)(files));
onStatus((status, fault) => {
  showScan($("#scan"), status, fault);
  $("#waiting").hidden = !status?.suggestions;
  setText($("#waiting"), number(status?.suggestions ?? 0));
});
await startWatching();
if (!$("#app").hidden) startRouter(SCREENS);
