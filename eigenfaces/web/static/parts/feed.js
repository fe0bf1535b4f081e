// A listing that loads as it scrolls, and follows changes without moving what is being worked on.

import { $, fill, h, isTyping } from "../core/dom.js";
import { settled } from "../core/status.js";
import { nothing } from "./layout.js";

const MOST_AT_ONCE = 500; // the server's limit
const AHEAD = 900; // pixels below the window that are filled already
const QUIET_MILLISECONDS = 2000;

let lastUsed = -Infinity;
for (const type of ["keydown", "pointerdown", "pointermove"]) {
  addEventListener(type, ({ target }) => {
    if (target.closest?.(".feed")) lastUsed = performance.now();
  });
}

/**
 * Options:
 *   load({ offset, limit })  resolves to { items, total }
 *   draw(item)               makes an <li>, in which the class "stop" marks what takes the focus
 *   kind, label, page        the list's class, its name, and how many items to ask for
 *   most()                   stop after so many items
 *   key(item), heading(item), empty(), busy(), onrender()
 */
export class Feed {
  total = null;
  #options;
  #entries = new Map(); // key → { item, text, node }
  #dropped = new Set();
  #offset = 0;
  #ended = false;
  #work = Promise.resolve();
  #retry;
  #foot = h("div.foot");

  constructor(options) {
    this.#options = { page: 60, most: () => Infinity, key: (item) => item.id, ...options };
    this.list = h(`ul.${options.kind}`, { ariaLabel: options.label });
    this.element = h("div.feed", {}, this.list, this.#foot);
    const more = (seen) => seen.at(-1).isIntersecting && this.#queue(() => this.#fill());
    new IntersectionObserver(more, { rootMargin: `${AHEAD}px` }).observe(this.#foot);
    this.ready = this.sync();
  }

  get items() {
    return [...this.#entries.values()].map((entry) => entry.item);
  }

  nodeOf = (item) => this.#entries.get(this.#options.key(item))?.node;
  itemAt = (element) => this.items.find((item) => this.nodeOf(item).contains(element));

  /** Follow a change. One made elsewhere waits until the user's hands are off the list. */
  refresh(change) {
    clearTimeout(this.#retry);
    if (change.kind !== "elsewhere" || !this.#inUse()) return this.sync(change.ids);
    this.#retry = setTimeout(() => this.refresh(change), QUIET_MILLISECONDS / 2);
  }

  /** Load again as much as is shown, and put the focus on the first of `keys` that is there. */
  sync(keys = [], afresh = false) {
    return this.#queue(async () => {
      const old = afresh ? new Map() : this.#entries;
      const wanted = Math.min(Math.max(old.size, this.#options.page), this.#options.most());
      const items = [];
      this.#dropped.clear();
      [this.#offset, this.#ended] = [0, false];
      while (!this.#ended && items.length < wanted) {
        items.push(...(await this.#next(Math.min(wanted - items.length, MOST_AT_ONCE))));
      }
      this.#entries = new Map();
      this.#add(this.#withTypedIn(items, old), old);
      const node = keys.map((key) => this.#entries.get(key)?.node).find(Boolean);
      if (node) stopIn(node).focus();
      await this.#fill();
    });
  }

  /** Start again at the top, as for another query. */
  reset() {
    return this.sync([], true);
  }

  /** Keep what is shown as it is, and add whatever is new at the end. */
  extend() {
    return this.#queue(() => {
      [this.#offset, this.#ended] = [0, false];
      this.#dropped.clear();
      return this.#fill();
    });
  }

  /** Take items away at once, while the decision about them is being saved. */
  drop(items) {
    for (const key of items.map(this.#options.key)) {
      this.#dropped.add(key);
      if (this.#entries.delete(key)) this.total--;
    }
    this.#render();
  }

  #inUse() {
    const typing = this.list.contains(document.activeElement) && isTyping(document.activeElement);
    const lately = performance.now() - lastUsed < QUIET_MILLISECONDS;
    return document.hasFocus() && (typing || lately || $("dialog[open]") || this.#options.busy?.());
  }

  #queue(job) {
    const failed = (error) => {
      this.#ended = true;
      // A refusal means that what was shown no longer answers the question.
      if (error.status) this.#entries.clear();
      this.#render();
      fill(this.#foot, nothing("This cannot be shown", h("p", {}, error.message)));
    };
    return (this.#work = this.#work.then(settled).then(job).catch(failed));
  }

  async #next(limit) {
    const { items, total } = await this.#options.load({ offset: this.#offset, limit });
    this.#offset += limit;
    this.total = total;
    this.#ended = this.#offset >= Math.min(total, this.#options.most());
    return items;
  }

  async #fill() {
    const near = () => this.#foot.getBoundingClientRect().top < innerHeight + AHEAD;
    while (!this.#ended && this.element.isConnected && near()) {
      const behind = Math.max(this.#entries.size - this.#offset, 0);
      this.#add(await this.#next(Math.min(behind + this.#options.page, MOST_AT_ONCE)));
    }
  }

  /** An item in whose field a name is half typed stays as and where it is. */
  #withTypedIn(items, old) {
    const { activeElement: field } = document;
    const place = [...old.values()].findIndex(({ node }) => node.contains(field));
    if (place < 0 || !isTyping(field) || !field.value) return items;
    const [key, { item }] = [...old][place];
    return items.filter((other) => this.#options.key(other) !== key).toSpliced(place, 0, item);
  }

  /** An item that is the same as in `old` keeps its element. */
  #add(items, old = new Map()) {
    for (const item of items) {
      const [key, text] = [this.#options.key(item), JSON.stringify(item)];
      if (this.#entries.has(key) || this.#dropped.has(key)) continue;
      const node = old.get(key)?.text === text ? old.get(key).node : this.#options.draw(item);
      node.dataset.key = key;
      this.#entries.set(key, { item, text, node });
    }
    this.#render();
  }

  #render() {
    const before = [...this.list.children];
    const focus = document.activeElement;
    const place = before.findIndex((node) => node.contains(focus));
    const nodes = this.#withHeadings();
    const staying = new Set(nodes);
    for (const child of before) if (!staying.has(child)) child.remove();
    let next = this.list.firstElementChild;
    for (const node of nodes) {
      if (node === next) next = next.nextElementSibling;
      else this.list.insertBefore(node, next);
    }
    const empty = this.#ended && !nodes.length;
    fill(this.#foot, empty ? this.#options.empty?.() : !this.#ended && h("div.spinner"));
    if (place >= 0 && document.activeElement !== focus) this.#refocus(focus, before, place);
    this.#options.onrender?.();
  }

  /** The focus stays with its item, or else passes to the next that is left. */
  #refocus(focus, before, place) {
    if (focus.isConnected) return focus.focus({ preventScroll: true });
    const left = before.slice(place).map((node) => this.#entries.get(node.dataset.key)?.node);
    const nodes = [...this.list.children];
    const heir = left.find(Boolean) ?? nodes[Math.min(place, nodes.length - 1)];
    (heir ? stopIn(heir) : $("main h1"))?.focus({ preventScroll: !heir });
  }

  /** The first item under each heading bears it, so that sparse months can share a row. */
  #withHeadings() {
    let last;
    return [...this.#entries.values()].map(({ item, node }) => {
      const text = this.#options.heading?.(item);
      if (text && text !== last) node.dataset.heading = last = text;
      else delete node.dataset.heading;
      return node;
    });
  }
}

/** On a touch screen, a field that took the focus would bring up the keyboard unasked. */
function stopIn(node) {
  const field = !matchMedia("(pointer: coarse)").matches && $("[role=combobox]", node);
  return field || $(".stop", node);
}
