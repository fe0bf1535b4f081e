// The picture, the boxes on it, and the list of its faces that the keyboard uses.
// A "sighting" is one face in one shot: { shot, number, face }, numbered from 1 as in the API.

import { $, fromTemplate, setText } from "./dom.js";
import { openFace } from "./face.js";

const shown = new Map();

export const say = (text) => setText($("#status"), text);
export const complain = (text) => setText($("#problem"), text);

export function sightingsIn(shot, faces) {
  return faces.map((face, index) => ({ shot, number: index + 1, face }));
}

export function clear() {
  $("#frame").hidden = true;
  $("#invitation").hidden = false;
  showFaces([]);
  say("");
  complain("");
}

export function showFrame({ width, height }, live) {
  $("#invitation").hidden = true;
  $("#frame").hidden = false;
  $("#frame").style.setProperty("--aspect", width / height);
  $("#frame").classList.toggle("live", live);
  $("#photo").hidden = live;
  $("#video").hidden = !live;
}

/** Each mark is { id, box, sighting }. An id keeps its elements, and so the keyboard's focus. */
export function showFaces(marks) {
  for (const [id, { outline, item }] of shown) {
    if (marks.some((mark) => mark.id === id)) continue;
    outline.remove();
    item.remove();
    shown.delete(id);
  }
  marks.forEach(({ id, box, sighting }, index) => {
    const { outline, item } = shown.get(id) ?? add(id);
    const { name } = sighting.face;
    for (const element of [outline, item]) {
      element.classList.toggle("known", name !== null);
      element.onclick = () => openFace(sighting);
      setText($("b", element), String(index + 1));
      setText($("bdi", element), name ?? "Unknown");
    }
    setText($("small", item), name === null ? "Name this face" : "See the match");
    place(outline, box, sighting.shot);
  });
}

function add(id) {
  const parts = { outline: fromTemplate("#box-template"), item: fromTemplate("#face-template") };
  $("#boxes").append(parts.outline);
  $("#faces").append(parts.item);
  shown.set(id, parts);
  return parts;
}

function place(outline, [x, y, width, height], shot) {
  const mirrored = $("#frame").classList.contains("live");
  outline.style.left = `${(100 * (mirrored ? shot.width - x - width : x)) / shot.width}%`;
  outline.style.top = `${(100 * y) / shot.height}%`;
  outline.style.width = `${(100 * width) / shot.width}%`;
  outline.style.height = `${(100 * height) / shot.height}%`;
  const roomBelow = (1 - (y + height) / shot.height) * $("#frame").clientHeight;
  outline.classList.toggle("low", roomBelow < 26);
}
