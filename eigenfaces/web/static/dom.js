// Small helpers. Names reach the page only as text, never as markup.

export const $ = (selector, root = document) => root.querySelector(selector);

export const fromTemplate = (selector) => $(selector).content.firstElementChild.cloneNode(true);

/** Leaves unchanged text alone, so that a screen reader does not say it again. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function paint(canvas, picture) {
  canvas.width = picture.width;
  canvas.height = picture.height;
  canvas.getContext("2d").drawImage(picture, 0, 0);
}

export function wipe(canvas) {
  canvas.width = canvas.height = 1;
}

/**
 * Show a dialog whose form runs `action`. If that fails the dialog stays open and says why.
 * Resolves, once it closes, to what `action` returned, or to undefined if it was cancelled.
 */
export function ask(dialog, action) {
  const form = $("form", dialog);
  let attempt;
  form.onsubmit = (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    attempt = action()
      .then((result) => {
        if (form.onsubmit === submit) dialog.close(); // unless it now asks something else
        return result;
      })
      .catch((error) => setText($(".problem", dialog), error.message))
      .finally(() => (form.ariaBusy = null));
  };
  const submit = form.onsubmit;
  $(".cancel", dialog).onclick = () => dialog.close();
  setText($(".problem", dialog), "");
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      // The event comes late, so one from an earlier showing can arrive during this one.
      if (!dialog.open) resolve(attempt);
    };
  });
}
