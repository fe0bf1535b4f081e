// A person: their photos by date, with confirmed and automatic faces told apart.

import * as api from "../core/api.js";
import * as decisions from "../core/decisions.js";
import { differs, fill, h, setText } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { facePicture, smallPhoto } from "../core/pictures.js";
import { address, amend, replace } from "../core/router.js";
import { counted, day, month, number } from "../core/words.js";
import { faceActions } from "../parts/face-actions.js";
import { FaceGrid } from "../parts/face-grid.js";
import { backButton, hint, nothing, switcher, title } from "../parts/layout.js";
import { askToMerge, askToRemove, askToRename } from "./person-edits.js";

const CONFIRMED = { all: null, confirmed: true, automatic: false };

export function personScreen(query) {
  const name = query.get("name") ?? "";
  const view = {
    show: query.get("show") ?? "all",
    as: query.get("as") === "faces" ? "faces" : "photos",
  };
  const [portrait, counts, review] = [h("span.avatar.large"), h("p.hint"), h("span")];
  const { yes, no, move, ignore } = faceActions((faces) => grid.feed.drop(faces));
  const grid = new FaceGrid({
    kind: view.as,
    label: "Photos",
    load: (part) => api.get("faces", { name, confirmed: CONFIRMED[view.show], ...part }),
    heading: (face) => (face.taken ? month(face.taken) : "Not scanned"),
    tile: (face) => tile(face, view.as),
    describe: (face) =>
      `${face.confirmed ? "Confirmed" : "Automatic"}${face.taken ? `, ${day(face.taken)}` : ""}`,
    actions: [
      {
        ...yes,
        label: "Confirm",
        fits: (face) => !face.confirmed,
        run: (faces) => decisions.answer(faces, true),
      },
      { ...no, label: "Not them" },
      { ...move, label: "Move to…" },
      { ...ignore, fits: (face) => face.photo },
    ],
    empty: () => nothing(`No ${view.show} faces`),
  });
  const choose = (part) => (value) => {
    view[part] = value;
    amend(address("person", { name, ...view }));
    grid.feed.reset().then(() => (grid.feed.list.className = view.as));
  };

  const page = h(
    "div",
    {},
    h(
      "div.top",
      {},
      h(
        "div.titled",
        {},
        backButton(address("people")),
        portrait,
        h("div", {}, title(h("bdi", {}, name)), counts),
      ),
      h(
        "div.actions",
        {},
        h("button", { onclick: () => askToRename(name) }, "Rename"),
        h("button", { onclick: () => askToMerge(name) }, "Merge"),
        h("button", { onclick: () => askToRemove(name) }, "Remove"),
      ),
    ),
    h(
      "div.bar",
      {},
      switcher(
        "Which faces",
        { all: "All", confirmed: "Confirmed", automatic: "Automatic" },
        view.show,
        choose("show"),
      ),
      switcher("Show as", { photos: "Photos", faces: "Faces" }, view.as, choose("as")),
      review,
    ),
    hint("Select faces by their top left corner, to confirm them, take them back or move them."),
    grid.element,
  );
  const gone = h("div", { hidden: true });
  const changed = differs();

  async function showPerson() {
    const person = await api.get("person", { name }).catch((error) => ({ error }));
    if (person.error && !person.error.status) return; // the strip above says that there is no answer
    [page.hidden, gone.hidden] = [Boolean(person.error), !person.error];
    if (person.error) {
      return fill(
        gone,
        nothing(
          person.error.message,
          h("a.button.primary", { href: address("people") }, "See everyone"),
        ),
      );
    }
    if (!changed(person)) return;
    const { photos, confirmed, automatic, suggestions } = person;
    fill(portrait, facePicture(person.portrait));
    setText(
      counts,
      `${counted(photos, "photo")} · ${number(confirmed)} confirmed · ${number(automatic)} automatic`,
    );
    fill(
      review,
      suggestions > 0 &&
        h(
          "a.button.guess",
          { href: address("review", { name }) },
          icon("review"),
          `Review ${counted(suggestions, "suggestion")}`,
        ),
    );
  }
  showPerson();

  return {
    title: name,
    section: "people",
    element: h("div", {}, page, gone),
    key: grid.key,
    refresh(change) {
      const [old, now] = change.renaming ?? [];
      if (old === name) return replace(address("person", { name: now, ...view }));
      showPerson();
      grid.feed.refresh(change);
    },
  };
}

function tile(face, as) {
  const portrait = h("span.portrait", {}, facePicture(face.id));
  const whole = as === "photos" && face.photo;
  return [
    whole ? h("span.print", {}, smallPhoto(face.photo), portrait) : portrait,
    face.confirmed
      ? h("span.badge.confirmed", { title: "Confirmed" }, icon("yes"))
      : h("span.badge.automatic", { title: "Named automatically" }, "Auto"),
  ];
}
