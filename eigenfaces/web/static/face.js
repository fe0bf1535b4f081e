// The dialog for one face: why it matched, and a name to enrol it under.

import * as api from "./api.js";
import { $, ask, paint, setText, wipe } from "./dom.js";
import { changed } from "./people.js";

const dialog = $("#face-dialog");
let current = null;

export async function openFace(sighting) {
  const { name } = sighting.face;
  const match = name !== null;
  current = sighting;
  dialog.classList.toggle("match", match);
  setText($("#face-title"), name ?? "Name this face");
  setText($("#face-verdict"), verdict(sighting.face));
  setText($("#face-prompt"), match ? "Add this face to" : "Name");
  $("#face-name").value = name ?? "";
  // A match is opened to be looked at, so Enter must not enrol it by accident.
  $("#face-close").autofocus = match;
  cutOut(sighting);
  const outcome = ask(dialog, () => enrol(sighting, $("#face-name").value));
  if (match) explain(sighting);
  const message = await outcome;
  if (message) await changed(message);
}

function verdict({ name, nearest, score, false_accept_rate: rate }) {
  if (nearest === null) return "Give this face a name, and it will be recognised in other photos.";
  const doubt = $("#caution").hidden ? "" : " This is rough: see the note under People.";
  const odds = `Score ${score.toFixed(1)}: ${strangers(rate)} would score as high.${doubt}`;
  return name === null ? `Not sure enough to name. Most like ${nearest}. ${odds}` : odds;
}

function strangers(rate) {
  if (rate < 1e-6) return "fewer than one in a million strangers";
  if (rate > 0.1) return `about ${Math.round(100 * rate)}% of strangers`;
  return `about 1 in ${(1 / rate).toLocaleString("en", { maximumSignificantDigits: 2 })} strangers`;
}

function cutOut({ shot, face }) {
  const [x, y, width, height] = face.box.map((side) => (side * shot.picture.width) / shot.width);
  const across = 1.12 * Math.max(width, height); // about what the enrolled portrait shows
  const down = 1.25 * across;
  const canvas = Object.assign($("#face-cut"), { width: 256, height: 320 });
  const [left, top] = [x + (width - across) / 2, y + (height - down) / 2];
  canvas.getContext("2d").drawImage(shot.picture, left, top, across, down, 0, 0, 256, 320);
}

async function explain(sighting) {
  const { shot, number, face } = sighting;
  const canvases = [$("#face-heat"), $("#face-enrolled")];
  canvases.forEach(wipe);
  try {
    const wanted = [api.heat(shot.file, number, face.name), api.portrait(face.name)];
    const pictures = await Promise.all(wanted);
    if (current === sighting) canvases.forEach((canvas, index) => paint(canvas, pictures[index]));
  } catch (error) {
    if (current === sighting) setText($(".problem", dialog), error.message);
  }
}

async function enrol({ shot, number }, name) {
  const { added, skipped } = await api.enroll(shot.file, number, name);
  if (skipped.length) throw new Error(`Not enrolled: ${skipped[0].reason}.`);
  return added ? `Enrolled ${name.trim()}.` : `That face was already enrolled as ${name.trim()}.`;
}
