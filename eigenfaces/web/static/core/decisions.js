// Every change that the page can make, and taking changes back, the latest first.

import * as api from "./api.js";
import { forgetPictures } from "./pictures.js";
import { changing, settled } from "./status.js";
import { say } from "./toast.js";
import { counted } from "./words.js";

const MOST_UNDONE = 100;

// Each is { text, ids } with the server's `token`, or the two names of a `renaming`.
let done = JSON.parse(sessionStorage.getItem("done") ?? "[]");
let watcher = () => {};

/** `listener(text)` hears what Undo would take back. */
export function watchUndo(listener) {
  watcher = listener;
  keep(done);
}

function keep(entries) {
  done = entries.slice(-MOST_UNDONE);
  sessionStorage.setItem("done", JSON.stringify(done));
  watcher(done.at(-1)?.text);
}

function record(entry, notes) {
  keep([...done, entry]);
  say(entry.text, { undo, notes });
}

function decide(route, body, ids, text) {
  return changing(async () => {
    const change = await api.post(route, body);
    if (change.faces) record({ text, ids, token: change.undo }, change.notes);
    else say("That was so already.");
  });
}

export async function undo() {
  await settled();
  const entry = done.at(-1);
  if (!entry) return say("There is nothing to undo.");
  keep(done.slice(0, -1));
  const [from, to] = entry.renaming?.toReversed() ?? [];
  const change = { kind: "undone", ids: entry.ids, renaming: from && [from, to] };
  try {
    await changing(
      () => (from ? api.rename(from, to) : api.post("undo", { token: entry.token })),
      change,
    );
    say(`Undone: ${entry.text}`);
  } catch (error) {
    if (!error.status) keep([...done, entry]); // the server never heard
    throw error;
  }
}

const idsOf = (faces) => faces.map((face) => face.id);
const some = (faces) => counted(faces.length, "face");

export function name(faces, name) {
  const ids = idsOf(faces);
  return decide("name", { ids, name }, ids, `Named ${some(faces)} as ${name}.`);
}

/** Say yes or no to the name that each face has, or is suggested. */
export function answer(faces, yes) {
  const byName = Map.groupBy(faces, (face) => face.name ?? face.suggestion);
  const names = Object.fromEntries([...byName].map(([name, theirs]) => [name, idsOf(theirs)]));
  const who = byName.size === 1 ? Object.keys(names)[0] : counted(byName.size, "person", "people");
  const text = `${yes ? "Confirmed" : "Rejected"} ${some(faces)} ${yes ? "as" : "for"} ${who}.`;
  return decide("review", { [yes ? "yes" : "no"]: names }, idsOf(faces), text);
}

export function ignore(faces, ignored = true) {
  const [ids, verb] = [idsOf(faces), ignored ? "Ignored" : "Brought back"];
  return decide("ignore", { ids, ignored }, ids, `${verb} ${some(faces)}.`);
}

/** Name a group, or with no name ignore it, except for the IDs in `unticked`. */
export function settleGroup({ id, size }, unticked, name) {
  const faces = counted(size - unticked.size, "face");
  const body = { ids: [id], leave_out: [...unticked], name };
  if (name) return decide("name", body, [id], `Named ${faces} as ${name}.`);
  return decide("ignore", body, [id], `Ignored ${faces}.`);
}

export const mark = (photo, box, name) =>
  decide("mark", { photo, box, name }, [], `Marked a face as ${name}.`);

export function rename(old, name) {
  const job = async () => {
    await api.rename(old, name);
    record({ text: `Renamed ${old} to ${name}.`, renaming: [old, name] });
  };
  return changing(job, { renaming: [old, name] });
}

/** Neither of these can be undone, and nor can what came before them. */
export function merge(old, name) {
  const job = async () => {
    await api.rename(old, name, true);
    keep([]);
    say(`Merged ${old} into ${name}.`);
  };
  return changing(job, { renaming: [old, name] });
}

export function remove(name) {
  return changing(async () => {
    await api.remove(name);
    keep([]);
    forgetPictures();
    say(`Removed ${name}.`);
  });
}
