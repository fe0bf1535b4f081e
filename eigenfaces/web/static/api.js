// Every request to the server.

/** Move the token from the link into this tab's storage, out of sight and out of bookmarks. */
export function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) sessionStorage.setItem("token", encodeURIComponent(token));
  history.replaceState(null, "", location.pathname);
}

async function call(method, path, query = {}, body = undefined) {
  const headers = { Authorization: `Bearer ${sessionStorage.getItem("token")}` };
  let response;
  try {
    response = await fetch(`${path}?${new URLSearchParams(query)}`, { method, headers, body });
  } catch {
    throw new Error("There is no answer. Is eigenfaces serve still running?");
  }
  if (response.ok) return response;
  if (response.status === 401) dispatchEvent(new Event("locked"));
  const { error } = await response.json().catch(() => ({}));
  throw new Error(error ?? "The server failed. Its terminal says why.");
}

const json = async (...request) => (await call(...request)).json();
const picture = async (response) => createImageBitmap(await response.blob());

export const people = () => json("GET", "/api/people");
export const recognize = (photo) => json("POST", "/api/recognize", {}, photo);
export const enroll = (photo, face, name) => json("POST", "/api/enroll", { name, face }, photo);
export const rename = (old, name, merge) => json("POST", "/api/rename", { old, new: name, merge });
export const remove = (name) => json("POST", "/api/remove", { name });

export const portrait = (name) => call("GET", "/page/portrait", { name }).then(picture);
export const heat = (photo, face, name) =>
  call("POST", "/page/heat", { name, face }, photo).then(picture);

/** A "shot": the file, a picture of it to show, and the full size that boxes are measured in. */
export async function preview(file) {
  const response = await call("POST", "/page/preview", {}, file);
  const [width, height] = response.headers.get("Photo-Size").split("x").map(Number);
  return { file, picture: await picture(response), width, height };
}
