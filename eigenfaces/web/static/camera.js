// The browser's camera: one frame with the server at a time, so that it never falls behind.

import * as api from "./api.js";
import { $ } from "./dom.js";
import * as stage from "./stage.js";
import { Tracks } from "./tracks.js";

const FRAME_MILLISECONDS = 125;
const WANTED = { video: { width: { ideal: 640 }, height: { ideal: 480 } } };
const CAUSES = {
  NotAllowedError: "The browser may not use the camera. Allow it in the address bar, and try again.",
  NotFoundError: "No camera was found.",
  NotReadableError: "The camera cannot be started. Is another program using it?",
};

const video = $("#video");
let session = null;

export const isOn = () => session !== null;

export async function start() {
  const mine = (session = { tracks: new Tracks() });
  $("#camera").textContent = "Turn off camera";
  stage.say("Waiting for the camera…");
  try {
    mine.stream = await navigator.mediaDevices.getUserMedia(WANTED);
    if (session !== mine) return release(mine);
    video.srcObject = mine.stream;
    await video.play();
    while (session === mine) {
      const pause = new Promise((resolve) => setTimeout(resolve, FRAME_MILLISECONDS));
      if (!mine.stream.active) throw new Error("The camera has stopped.");
      if (!document.hidden && !$("dialog[open]")) await look(mine);
      await pause;
    }
  } catch (error) {
    if (session !== mine) return;
    stop();
    stage.complain(CAUSES[error.name] ?? error.message);
  }
}

export function stop() {
  if (!session) return;
  release(session);
  session = video.srcObject = null;
  $("#camera").textContent = "Turn on camera";
  stage.clear();
}

/** Drop the votes so far, which were cast before the gallery changed. */
export function forgetNames() {
  if (session) session.tracks = new Tracks();
}

function release({ stream }) {
  stream?.getTracks().forEach((track) => track.stop());
}

async function look(mine) {
  const size = { width: video.videoWidth, height: video.videoHeight };
  stage.showFrame(size, true);
  const picture = Object.assign(document.createElement("canvas"), size);
  picture.getContext("2d").drawImage(video, 0, 0);
  const file = await new Promise((resolve) => picture.toBlob(resolve, "image/jpeg", 0.92));
  const { faces } = await api.recognize(file);
  if (session !== mine) return;
  const marks = mine.tracks.update(stage.sightingsIn({ file, picture, ...size }, faces));
  stage.showFaces(marks);
  const names = marks.map(({ sighting }) => sighting.face.name ?? "an unknown face");
  stage.say(`In view: ${names.join(", ") || "nobody"}.`);
}
