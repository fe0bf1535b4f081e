// Connects the page's controls to the modules that do the work.

import { takeToken } from "./api.js";
import * as camera from "./camera.js";
import { $ } from "./dom.js";
import * as people from "./people.js";
import * as photo from "./photo.js";
import { complain } from "./stage.js";

async function look(files) {
  if (!files.length || $("dialog[open]") || $("main").hidden) return;
  camera.stop();
  await photo.open(files[0]);
  if (files.length > 1) $("#status").append(" The page takes one photo at a time.");
  await people.refresh();
}

$("#choose").onclick = $("#invitation").onclick = () => $("#file").click();
$("#file").onchange = ({ target }) => {
  look([...target.files]);
  target.value = ""; // or the same file could not be chosen twice
};
$("#camera").onclick = () => {
  if (camera.isOn()) return camera.stop();
  photo.close();
  camera.start();
};
$("#search").oninput = people.showPeople;

addEventListener("paste", (event) => look([...event.clipboardData.files]));
addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.add("dragging");
});
addEventListener("dragleave", () => document.body.classList.remove("dragging"));
addEventListener("drop", (event) => {
  event.preventDefault();
  document.body.classList.remove("dragging");
  look([...event.dataTransfer.files]);
});

addEventListener("gallery", () => {
  camera.forgetNames();
  photo.nameFaces();
});
addEventListener("locked", () => {
  camera.stop();
  $("dialog[open]")?.close();
  $("main").hidden = true;
  $("#locked").hidden = false;
});
// The command line may have changed the gallery while another window was in front.
addEventListener("focus", () => people.refresh());
// A new link to the same port differs only after the #, so it does not reload the page.
addEventListener("hashchange", () => {
  takeToken();
  location.reload();
});
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  complain(event.reason.message);
});

takeToken();
people.refresh();
