// The list of people, and renaming and removing them.

import * as api from "./api.js";
import { $, ask, counted, fromTemplate, paint, setText } from "./dom.js";

const MOST_SHOWN = 50;
const SEARCH_FROM = 9;

let people = [];
let listed = "";
let turn = 0; // an answer to an earlier turn is stale

/** Ask the server who is enrolled, and send a "gallery" event if that has changed. */
export async function refresh() {
  const mine = ++turn;
  const answer = await api.people();
  const text = JSON.stringify(answer);
  if (mine !== turn || text === listed) return;
  [people, listed] = [answer.people, text];
  setText($("#count"), people.length ? people.length.toLocaleString("en") : "");
  $("#nobody").hidden = people.length > 0;
  $("#search").hidden = people.length < SEARCH_FROM;
  if ($("#search").hidden) $("#search").value = "";
  $("#names").replaceChildren(...people.map(({ name }) => new Option(name, name)));
  showCaution(answer.caution);
  showPeople();
  dispatchEvent(new Event("gallery"));
}

/** Report a change that this page made, and show its effect. */
export async function changed(message) {
  setText($("#people-status"), message);
  listed = "";
  await refresh();
}

function showCaution(caution) {
  const parts = (caution ?? "").split("`").map((text, index) =>
    index % 2 ? Object.assign(document.createElement("code"), { textContent: text }) : text,
  );
  $("#caution").replaceChildren(...parts);
  $("#caution").hidden = !caution;
}

export function showPeople() {
  const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const wanted = plain($("#search").value.trim());
  const found = people.filter(({ name }) => plain(name).includes(wanted));
  $("#people").replaceChildren(...found.slice(0, MOST_SHOWN).map(row));
  const rest = found.length - MOST_SHOWN;
  const nobody = wanted && !found.length ? "Nobody has such a name." : "";
  setText($("#more"), rest > 0 ? `${rest.toLocaleString("en")} more. Search to find them.` : nobody);
}

function row({ name, photos }) {
  const item = fromTemplate("#person-template");
  setText($("bdi", item), name);
  setText($("small", item), counted(photos, "photo"));
  for (const [button, edit] of [[$(".rename", item), rename], [$(".remove", item), remove]]) {
    button.ariaLabel = `${button.textContent} ${name}`;
    button.onclick = async () => {
      const message = await edit(name);
      if (!message) return;
      $("#people-title").focus(); // the button is about to go
      await changed(message);
    };
  }
  // Someone who has just been removed has no portrait, and the next refresh drops their row.
  api.portrait(name).then((picture) => paint($("canvas", item), picture), () => {});
  return item;
}

function rename(old) {
  const [input, merge] = [$("#new-name"), $("#merge")];
  setText($("#rename-title"), `Rename ${old}`);
  input.value = old;
  input.oninput = () => {
    const name = input.value.normalize().trim();
    merge.required = name !== old && people.some((person) => person.name === name);
    merge.checked = false;
    $("#merge-row").hidden = !merge.required;
  };
  input.oninput();
  const outcome = ask($("#rename-dialog"), async () => {
    const renamed = await api.rename(old, input.value, merge.checked);
    return `${old} is now ${renamed.new}.`;
  });
  input.select();
  return outcome;
}

function remove(name) {
  setText($("#remove-title"), `Remove ${name}?`);
  return ask($("#remove-dialog"), async () => {
    await api.remove(name);
    return `Removed ${name}.`;
  });
}
