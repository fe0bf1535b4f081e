// The photo that was chosen, dropped or pasted.

import * as api from "./api.js";
import { $, counted, paint } from "./dom.js";
import * as stage from "./stage.js";

let shot = null;
let turn = 0; // an answer to an earlier turn is stale

export function close() {
  turn++;
  shot = null;
  stage.clear();
}

export async function open(file) {
  close();
  const mine = turn;
  stage.say(`Looking at ${file.name}…`);
  try {
    await readable(file);
    const opened = await api.preview(file);
    if (mine !== turn) return;
    shot = opened;
  } catch (error) {
    if (mine === turn) fail(file, error);
    return;
  }
  paint($("#photo"), shot.picture);
  stage.showFrame(shot, false);
  await nameFaces();
}

/** Name the photo's faces from the gallery as it is now. */
export async function nameFaces() {
  if (!shot) return;
  const mine = ++turn;
  try {
    const { faces } = await api.recognize(shot.file);
    if (mine !== turn) return;
    const sightings = stage.sightingsIn(shot, faces);
    stage.showFaces(sightings.map((sighting, id) => ({ id, box: sighting.face.box, sighting })));
    stage.complain("");
    stage.say(summary(faces, shot.file.name));
  } catch (error) {
    if (mine === turn) fail(shot.file, error);
  }
}

/** A dropped folder looks like a file until it is read. */
async function readable(file) {
  await file.slice(0, 1).arrayBuffer().catch(() => {
    throw new Error("this cannot be read. Choose one photo, not a folder.");
  });
}

function summary(faces, file) {
  if (!faces.length) return `No face found in ${file}. Try one that is larger or looks this way.`;
  const named = faces.filter((face) => face.name !== null).length;
  return `${counted(faces.length, "face")} in ${file}, ${named || "none"} recognised.`;
}

function fail(file, error) {
  stage.showFaces([]);
  stage.say("");
  stage.complain(`${file.name}: ${error.message.replace(/^photo: /, "")}`);
}
