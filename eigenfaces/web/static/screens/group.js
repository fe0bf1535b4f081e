// A group: every one of its faces, to untick before it is named.

import * as api from "../core/api.js";
import { fill, h, setText } from "../core/dom.js";
import { address, back } from "../core/router.js";
import { counted, number } from "../core/words.js";
import { withArrows } from "../parts/arrows.js";
import { Feed } from "../parts/feed.js";
import { groupControls, tickTile, untickedIn } from "../parts/group.js";
import { backButton, hint, title } from "../parts/layout.js";

export function groupScreen(query) {
  const group = { id: query.get("id") };
  const [count, controls] = [h("span.count"), h("div.controls")];
  const showCount = () =>
    setText(
      count,
      `${number(group.size - untickedIn(group).size)} of ${counted(group.size, "face")} ticked`,
    );
  const feed = new Feed({
    kind: "faces",
    label: "Its faces",
    page: 100,
    load: (part) => api.get(`groups/${encodeURIComponent(group.id)}`, part),
    draw: (face) => tickTile(group, face, () => feed.items, showCount),
    onrender: () => {
      keepStop();
      if (group.size || !feed.total) return;
      Object.assign(group, { size: feed.total, faces: feed.items });
      const done = () => element.isConnected && back(address("people"));
      fill(controls, groupControls(group, { done }).elements);
      showCount();
    },
  });
  const keepStop = withArrows(feed.list);
  const element = h(
    "div",
    {},
    h(
      "div.top.sticky",
      {},
      h(
        "div.titled",
        {},
        backButton(address("people")),
        h("div", {}, title("Who is this?"), count),
      ),
      controls,
    ),
    hint(
      "The most typical faces come first, so look hardest at the last. Untick any that do not belong.",
    ),
    feed.element,
  );
  return { title: "A group", section: "people", element };
}
