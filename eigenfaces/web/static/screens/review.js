// Review: suggestions to say yes or no to, the likeliest first.

import * as api from "../core/api.js";
import { $, h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { facePicture } from "../core/pictures.js";
import { address } from "../core/router.js";
import { isScanning, status } from "../core/status.js";
import { strangers, sureness } from "../core/words.js";
import { faceActions } from "../parts/face-actions.js";
import { FaceGrid } from "../parts/face-grid.js";
import { backButton, kbd, nothing, title } from "../parts/layout.js";
import { cornerButton } from "../parts/opening.js";

export function reviewScreen(query) {
  const name = query.get("name");
  const portraits = new Map();
  const { yes, no, move, ignore } = faceActions((faces) => grid.feed.drop(faces));
  const selectAll = h(
    "button",
    { onclick: () => grid.selectSeen(), hidden: true },
    "Select all in view",
    kbd("A"),
  );
  const grid = new FaceGrid({
    kind: "suggestions",
    label: "Suggestions",
    clickSelects: true,
    load: (part) => api.get("suggestions", { name, ...part }),
    tile: (face) => tile(face, portraits),
    describe: (face) => `${face.suggestion}? ${sureness(face)}`,
    quick: (face, open) => [
      cornerButton(open),
      h(
        "div.quick",
        {},
        [no, yes].map((action) => quickButton(action, face)),
      ),
    ],
    actions: [yes, no, move, ignore],
    empty: () => nothingToReview(name),
    onrender: () => (selectAll.hidden = !grid.feed.items.length),
  });
  grid.feed.ready.then(() => document.activeElement === $("main h1") && grid.focus());

  const keys = h(
    "p.hint.for-keys",
    {},
    kbd("Y"),
    " yes ",
    kbd("N"),
    " no ",
    kbd("M"),
    " someone else ",
    kbd("I"),
    " ignore ",
    kbd("Space"),
    " select ",
    kbd("Enter"),
    " see why",
  );
  const heading = name ? ["Is this ", h("bdi", {}, name), "?"] : ["Review"];
  return {
    title: "Review",
    section: "review",
    element: h(
      "div",
      {},
      h(
        "div.top",
        {},
        h(
          "div.titled",
          {},
          name && backButton(address("person", { name })),
          h("div", {}, title(...heading), keys),
        ),
        selectAll,
      ),
      grid.element,
    ),
    key: grid.key,
    refresh(change) {
      // Every answer changes the order, but the face that comes next must stay the one in sight.
      if (change.kind === "decided" || (change.kind === "elsewhere" && isScanning()))
        grid.feed.extend();
      else grid.feed.refresh(change);
    },
  };
}

function tile(face, portraits) {
  const { id, suggestion: name, false_accept_rate: rate } = face;
  const avatar = h("span.avatar");
  if (!portraits.has(name))
    portraits.set(
      name,
      api.get("person", { name }).catch(() => null),
    );
  portraits.get(name).then((person) => person && avatar.append(facePicture(person.portrait)));
  return [
    h("span.portrait", {}, facePicture(id)),
    h(
      "span.caption",
      { title: `${name}? ${strangers(rate)}` },
      avatar,
      h("bdi", {}, `${name}?`),
      h("small", {}, sureness(face)),
    ),
  ];
}

const quickButton = ({ label, icon: picture, run }, face) =>
  h(
    `button.${picture}`,
    { tabIndex: -1, ariaLabel: label, title: label, onclick: () => run([face]) },
    icon(picture),
  );

function nothingToReview(name) {
  return nothing(
    "Nothing to review",
    h("p", {}, "Faces wait here when they are likely to be someone, but not sure enough to name."),
    name
      ? h("a.button.primary", { href: address("review") }, "Review everyone")
      : status?.groups > 0 &&
          h("a.button.primary", { href: address("people") }, "Name more groups"),
  );
}
