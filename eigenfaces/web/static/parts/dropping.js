// The three ways in which photos arrive: dropped anywhere, pasted, or chosen.

import * as api from "../core/api.js";
import { $, $$, h } from "../core/dom.js";
import { icon } from "../core/icons.js";

export function onPhotos(take) {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  const dragging = (is) => document.body.classList.toggle("dragging", is);
  const arrive = (files) => {
    if (!files.length || $("#app").hidden) return;
    $$("dialog[open]").forEach((dialog) => dialog.close());
    take([...files]);
  };
  addEventListener("paste", (event) => arrive(event.clipboardData.files));
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    dragging(true);
  });
  addEventListener("dragleave", () => dragging(false));
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    dragging(false);
    arrive(event.dataTransfer.files);
  });
}

/** A button that opens the system's list of files. It shows all, since RAW has so many suffixes. */
export function chooser(label, take, { multiple = false, kind = "button" } = {}) {
  const input = h("input", { type: "file", multiple, hidden: true });
  input.onchange = () => {
    if (input.files.length) take([...input.files]);
    input.value = ""; // or the same file could not be chosen twice
  };
  return [h(kind, { onclick: () => input.click() }, icon("photo"), label), input];
}

/** Hand a file to the server. A failure names the file. */
export const send = (file) =>
  api.upload(file, file.name).catch((error) => {
    throw new Error(`${file.name}: ${error.message.replace(/^photo: /, "")}`);
  });
