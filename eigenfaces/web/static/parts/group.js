// What a group's card and its own screen share: faces to untick, and the form that settles it.

import * as decisions from "../core/decisions.js";
import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { facePicture } from "../core/pictures.js";
import { nameForm } from "./name-form.js";
import { cornerButton, openFace } from "./opening.js";

const untickedByGroup = new Map();

/** The IDs of the faces that the user has taken out of a group, on either screen. */
export function untickedIn(group) {
  if (!untickedByGroup.has(group.id)) untickedByGroup.set(group.id, new Set());
  return untickedByGroup.get(group.id);
}

/** A face that a click or Space unticks. Enter or its corner opens its photo among `others()`. */
export function tickTile(group, face, others, onchange) {
  const unticked = untickedIn(group);
  const toggle = () => {
    if (!unticked.delete(face.id)) unticked.add(face.id);
    stop.ariaChecked = !unticked.has(face.id);
    onchange();
  };
  const open = () => openFace(face, others());
  const onkeydown = (event) => {
    if (event.key === " ") toggle();
    else if (event.key === "Enter") open();
    else return;
    event.preventDefault();
  };
  const stop = h(
    "div.stop",
    {
      role: "checkbox",
      ariaChecked: !unticked.has(face.id),
      ariaLabel: "Belongs to this group",
      tabIndex: -1,
      onclick: toggle,
      onkeydown,
    },
    h("span.portrait", {}, facePicture(face.id)),
    h("span.tick", {}, icon("yes")),
  );
  return h("li.tile.member", {}, stop, cornerButton(open));
}

/** The controls to name or ignore a group, as { elements, input }. `done()` follows either. */
export function groupControls(group, { done, onempty }) {
  const unticked = untickedIn(group);
  const settle = async (name) => {
    if (unticked.size === group.size)
      throw new Error("Every face is unticked. Tick those that belong.");
    await decisions.settleGroup(group, unticked, name);
    done();
  };
  const form = nameForm({
    label: "Name this group",
    placeholder: "Who is this?",
    save: ({ name }) => settle(name),
    onempty,
  });
  const guess = commonSuggestion(group.faces);
  const elements = [
    form.element,
    guess &&
      h(
        "button.guess",
        { onclick: () => settle(guess), title: `Name them ${guess}` },
        icon("yes"),
        h("bdi", {}, `${guess}?`),
      ),
    h("button.plain", { onclick: () => settle() }, icon("ignore"), "Ignore"),
  ];
  return { elements, input: form.input };
}

/** The name that is suggested for half of the faces or more. */
function commonSuggestion(faces) {
  const votes = [...Map.groupBy(faces, (face) => face.suggestion)];
  return votes.find(([name, theirs]) => name && 2 * theirs.length >= faces.length)?.[0];
}
