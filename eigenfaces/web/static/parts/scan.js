// The strip above every screen: how far the scan has got, and what it could not read.

import * as api from "../core/api.js";
import { $, differs, fill, h, setText } from "../core/dom.js";
import { check } from "../core/status.js";
import { counted, number, timeLeft } from "../core/words.js";

const STAGES = {
  listing: "Looking for photos",
  describing: "Describing the faces for this model",
  searching: "Finding faces",
  grouping: "Sorting the faces by person",
};

const changed = differs();

export function showScan(strip, status, fault) {
  const { stage, done, total, seconds_left: left, errors = [], skipped } = status?.scan ?? {};
  if (changed([fault, stage, errors, skipped])) {
    fill(
      strip,
      fault && h("p.notice.failed", { role: "alert" }, fault),
      !fault &&
        stage &&
        h(
          "div.notice.scanning",
          {},
          h("b", { role: "status" }, STAGES[stage]),
          h("span"),
          h("progress", { ariaLabel: "Scan" }),
        ),
      errors.map(notice),
    );
  }
  if (fault || !total) return;
  const count = `${number(done)} of ${counted(total, stage === "searching" ? "photo" : "face")}`;
  setText($(".scanning span", strip), left === null ? count : `${count} · ${timeLeft(left)}`);
  $("progress", strip).value = done / total;
}

const line = ({ path, reason }) => (path ? `${path}: ${reason}` : reason);

function notice(error) {
  const onclick = () => element.remove();
  const close = h("button.link", { onclick }, "Dismiss");
  const element = h("p.notice.failed", { role: "alert" }, line(error), " ", close);
  return element;
}

/** What the library holds, with the files that the last scan skipped and a way to scan again. */
export function summary({ folders, photos, faces, named, scan }) {
  if (!folders.length) return [];
  const again = () => api.post("scan").then(() => check());
  const { items, total } = scan.skipped;
  return [
    h(
      "span",
      { title: folders.join("\n") },
      `${counted(photos, "photo")} · ${number(named)} of ${counted(faces, "face")} named`,
    ),
    !scan.stage && h("button.link", { onclick: again }, "Scan again"),
    total > 0 &&
      h(
        "details",
        {},
        h("summary", {}, `${counted(total, "file")} could not be read`),
        h(
          "ul",
          {},
          items.map((one) => h("li", {}, line(one))),
          total > items.length && h("li", {}, "The terminal lists the rest."),
        ),
      ),
  ];
}
