// Search: photos by people and dates, or by a face in any photo.

import * as api from "../core/api.js";
import { h, setText } from "../core/dom.js";
import { facePicture, smallPhoto } from "../core/pictures.js";
import { address, amend } from "../core/router.js";
import { status } from "../core/status.js";
import { counted, day, fileName, month, strangers } from "../core/words.js";
import { withArrows } from "../parts/arrows.js";
import { Feed } from "../parts/feed.js";
import { nothing, title } from "../parts/layout.js";
import { browse, photoAddress } from "../parts/opening.js";
import { searchForm } from "./search-form.js";

export function searchScreen(query) {
  const asked = Object.fromEntries(
    ["any", "like", "from", "to"].map((key) => [key, query.get(key)]),
  );
  Object.assign(asked, { name: query.getAll("name"), without: query.getAll("without") });
  const count = h("p.hint", { role: "status" });

  /** The photo with the face that was asked for. */
  const target = (photo) => ({
    photo: photo.id,
    id: photo.like ?? photo.faces.find((face) => asked.name.includes(face.name))?.id,
  });
  const feed = new Feed({
    kind: "photos",
    label: "Photos",
    load: (part) => api.get("find", { ...asked, ...part }),
    heading: (photo) => !photo.like && month(photo.taken),
    draw: (photo) => tile(photo, photoAddress(target(photo)), () => browse(feed.items.map(target))),
    empty: () =>
      nothing(
        "No photos found",
        h(
          "p",
          {},
          status?.photos ? "Try fewer people, or wider dates." : "No folder has been scanned yet.",
        ),
      ),
    onrender: () => {
      keepStop();
      setText(
        count,
        `${counted(feed.total, "photo")}${asked.like ? ", the most alike first" : ""}`,
      );
    },
  });
  const keepStop = withArrows(feed.list);
  const form = searchForm(asked, () => {
    if (form.element.isConnected) amend(address("search", asked));
    feed.reset();
  });
  return {
    title: "Search",
    section: "search",
    element: h(
      "div",
      {},
      h("div.top", {}, h("div", {}, title("Search"), count)),
      form.element,
      feed.element,
    ),
    drop: form.searchByPhoto,
    refresh: (change) => feed.refresh(change),
  };
}

function tile(photo, href, onclick) {
  const names = [...new Set(photo.faces.map((face) => face.name).filter(Boolean))].join(", ");
  const match =
    photo.like &&
    h("span.portrait", { title: strangers(photo.false_accept_rate) }, facePicture(photo.like));
  return h(
    "li.tile",
    {},
    h(
      "a.stop",
      {
        href,
        onclick,
        tabIndex: -1,
        ariaLabel: [names, day(photo.taken), fileName(photo.path)].filter(Boolean).join(", "),
      },
      h("span.print", {}, smallPhoto(photo.id), match),
      names && h("bdi.names", { title: names }, names),
    ),
  );
}
