// Makes a grid one stop for Tab, with the arrow keys moving inside it.

import { $, $$ } from "../core/dom.js";

/** `onmove(from, to, event)` hears of each move. Call what this returns when the grid changes. */
export function withArrows(grid, onmove = () => {}) {
  const makeStop = (stop) => {
    $$('.stop[tabindex="0"]', grid).forEach((other) => (other.tabIndex = -1));
    if (stop) stop.tabIndex = 0;
  };
  grid.addEventListener("focusin", ({ target }) => target.matches(".stop") && makeStop(target));
  grid.addEventListener("keydown", (event) => {
    if (!event.target.matches(".stop") || event.altKey) return;
    const stops = $$(".stop", grid).filter((stop) => stop.offsetParent);
    const next = neighbour(stops, stops.indexOf(event.target), event.key);
    if (!next) return;
    event.preventDefault();
    next.focus();
    onmove(event.target, next, event);
  });
  return () => makeStop($('.stop[tabindex="0"]', grid) ?? $(".stop", grid));
}

function neighbour(stops, place, key) {
  switch (key) {
    case "ArrowLeft":
      return stops[place - 1];
    case "ArrowRight":
      return stops[place + 1];
    case "ArrowUp":
      return inNextRow(stops[place], stops.slice(0, place).reverse());
    case "ArrowDown":
      return inNextRow(stops[place], stops.slice(place + 1));
    case "Home":
      return stops[0];
    case "End":
      return stops.at(-1);
  }
}

/** Of the `others`, which lead away from a stop, the one most in line with it in the next row. */
function inNextRow(stop, others) {
  const from = stop.getBoundingClientRect();
  const level = (one, other) => Math.abs(one.top - other.top) < from.height / 2;
  let best;
  for (const other of others) {
    const box = other.getBoundingClientRect();
    if (level(box, from)) continue;
    if (best && !level(box, best.box)) break;
    const aside = Math.abs(box.left - from.left);
    if (!best || aside < best.aside) best = { other, box, aside };
  }
  return best?.other;
}
