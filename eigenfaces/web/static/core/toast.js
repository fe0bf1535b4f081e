// The line at the foot of the window that says what has just happened.

import { $, fill, h } from "./dom.js";
import { icon } from "./icons.js";

const MILLISECONDS = 8000;
let timer;

export function dismiss() {
  clearTimeout(timer);
  fill($("#toast"));
}

/** A message with `notes` or of a failure stays until it is closed or replaced. */
export function say(text, { undo, notes = [], failed = false } = {}) {
  dismiss();
  fill(
    $("#toast"),
    h(
      `div.toast${failed ? ".failed" : ""}`,
      {},
      h(
        "p",
        {},
        text,
        notes.map((note) => h("small", {}, note)),
      ),
      undo && h("button", { onclick: undo }, "Undo"),
      h("button", { ariaLabel: "Dismiss", onclick: dismiss }, icon("no")),
    ),
  );
  if (!failed && !notes.length) timer = setTimeout(dismiss, MILLISECONDS);
}

export const complain = (text) => say(text, { failed: true });
