// What the reader has set is kept in the page's address: `?FIGURE.FIELD=VALUE#FIGURE`.
// In the query, since anchors and themes rewrite the fragment.
import { setPicker } from "./attention.js";
import { all, on, within } from "./dom.js";
import { reveal, unfold } from "./sight.js";
import { strike } from "./striking.js";

/** @typedef {import("./dom.js").Found} Found */
/** @typedef {Record<string, string | number | undefined>} State By field. What is as it was built is left out. */
/** @typedef {(field: string) => string | null} Asked A field of the address. It may hold anything. */
/** @typedef {{state: (part: Found) => State, restore: (part: Found, asked: Asked) => unknown}} Keeper */

/** @type {Map<string, Keeper>} */
const keepers = new Map();
/** @type {Set<Found>} The figures that the address speaks for, the last used at the end. */
const used = new Set();
/** @type {WeakSet<Element>} */
let restored = new WeakSet();
/** @type {WeakSet<Element>} The parts of a figure that were to show something that the page no longer has. */
const lost = new WeakSet();
/** @type {(() => void)[]} Called when a locked page's figures come, long after the scripts. */
export const whenUnlocked = [];
const unlocking = new MutationObserver(() => {
  if (figures().every((figure) => restored.has(figure))) return;
  arrive();
  for (const listener of whenUnlocked) listener();
});
const loading = () => /** @type {PerformanceNavigationTiming} */ (performance.getEntriesByType("navigation")[0]);
const isFirstPage = () => loading()?.name.split(/[?#]/)[0] === location.href.split(/[?#]/)[0];
// A page that decrypts itself whole brings this script after it has loaded.
const cameLate = isFirstPage() && loading().domContentLoadedEventEnd > 0;
/** @type {{path: string, search: string, fields: URLSearchParams, locked: boolean, fresh: boolean} | undefined} */
let page;
/** @type {Found | undefined} */
let landing;
/** A picker's change must not be written back while the rest is still to be read. */
let isRestoring = false;

const figures = () => all(document, "figure.attention");
const digest = (/** @type {string} */ text) => ([...text].reduce((sum, letter) => (sum * 131 + letter.codePointAt(0)) % 1679609, 7) + 36 ** 4).toString(36).slice(1);
const fragment = () => new URLSearchParams(location.hash.slice(1));

function nameOf(/** @type {HTMLElement} */ figure) {
  const own = (/** @type {HTMLElement} */ { id, dataset: { name, idiom = "figure" } }) => (!name && id) || [idiom.split(" ")[0], name].filter(Boolean).join("-");
  const place = figures().filter((other) => own(other) === own(figure)).indexOf(/** @type {Found} */ (figure));
  return numbered(page?.locked ? digest(own(figure)) : own(figure), place);
}

/** @type {(name: string, place: number) => string} */
const numbered = (name, place) => (place > 0 ? `${name}~${place + 1}` : name);

/** An option's number, and a letter by which to notice that another has taken its place. */
export const byPlace = (/** @type {string[]} */ keys, /** @type {number} */ at) => `_${at + 1}${digest(keys[at])[3].replace(/\d/, "x")}`;

/** What an address calls one of some options. Those of a locked page are secret. */
export const keyFor = (/** @type {string[]} */ keys, /** @type {number} */ at) =>
  page?.locked || keys.indexOf(keys[at]) !== at ? byPlace(keys, at) : keys[at];

/** @type {(keys: string[], key: string | null) => number} The other way; -1 if there is none. */
export const placeOf = (keys, key) => (keys.includes(key) ? keys.indexOf(key) : keys.findIndex((_, at) => key?.[0] === "_" && byPlace(keys, at) === key));

/** @type {(select: Found) => string[]} */
const keysOf = ({ dataset, options }) => (dataset.keys ? JSON.parse(dataset.keys) : [...options].map((option) => option.text));
export const isPicked = (/** @type {Found} */ select) => select.selectedIndex !== Math.max(0, [...select.options].findIndex((option) => option.defaultSelected));

/**
 * Has the address keep the state of each part of a figure that matches the selector. `restore` is
 * called once, after the pickers are set, and only if the address names the figure.
 * @type {(selector: string, keeper: Keeper) => void}
 */
export function keep(selector, keeper) {
  keepers.set(selector, keeper);
  if (page?.path === location.pathname) arrive();
}

keepers.set("[data-pick]", {
  state: (select) => ({ [select.dataset.pick]: isPicked(select) ? keyFor(keysOf(select), select.selectedIndex) : "" }),
  restore(select, asked) {
    const name = select.dataset.pick;
    const at = placeOf(keysOf(select), asked(name));
    if (at >= 0) return at === select.selectedIndex || setPicker(select, at);
    if (name !== "document" || !asked(name)) return;
    // A word's place means nothing in another document.
    const scope = select.closest(".attention-controls").parentElement;
    for (const part of [scope, ...all(scope, '[data-when^="document:"] *')]) lost.add(part);
  },
});

const spelt = (/** @type {Found} */ text) => all(text, "[data-weight]").map((word) => word.textContent);
keepers.set("[data-without]", {
  state(text) {
    const at = all(text, "[data-weight]").findIndex((word) => word.matches(".attention-removed"));
    return { without: at < 0 ? "" : byPlace(spelt(text), at) };
  },
  restore(text, asked) {
    const word = all(text, "[data-weight]")[placeOf(spelt(text), asked("without"))];
    if (word && !word.matches(".attention-removed")) strike(word, text);
  },
});

/**
 * The parts on show, each with the names of its fields. Lazy, since one picker uncovers the next.
 * @type {(figure: Found) => Generator<[Found, Keeper, (field: string) => string]>}
 */
function* partsOf(figure) {
  const name = nameOf(figure);
  for (const [selector, keeper] of keepers) {
    const seen = [];
    for (const part of all(figure, selector)) {
      if (part.closest("[data-when][hidden], [data-private]")) continue;
      const place = seen.filter((kind) => kind === part.dataset.pick).length;
      seen.push(part.dataset.pick);
      yield [part, keeper, (field) => `${name}.${numbered(page?.locked && field.startsWith("swap-") ? digest(field) : field, place)}`];
    }
  }
}

const written = (/** @type {URLSearchParams} */ fields) => `${fields}`.replace(/%(2C|2F|3A|7E)/g, decodeURIComponent);

function current() {
  const address = new URL(location.href);
  const fields = new URLSearchParams(address.search);
  for (const figure of used) {
    if (!figure.isConnected) continue;
    const prefix = `${nameOf(figure)}.`;
    for (const key of [...fields.keys()]) if (key.startsWith(prefix)) fields.delete(key);
    for (const [part, keeper, named] of partsOf(figure)) {
      for (const [field, value] of Object.entries(keeper.state(part))) if (value || value === 0) fields.set(named(field), `${value}`);
    }
  }
  const sorted = (/** @type {URLSearchParams} */ own) => `${[...own].sort()}`;
  if (sorted(fields) !== sorted(address.searchParams)) address.search = written(fields);
  return address;
}

/** The name of the figure whose fields come last. */
const lastIn = (/** @type {URLSearchParams} */ fields) => [...fields.keys()].findLast((key) => key.includes("."))?.split(".")[0];

/**
 * Brings the address up to date. That happens by itself after a click, a key or a change, so only
 * a view that changes later need call it. It never adds to the history.
 * @type {(inner?: Element) => void}
 */
export function remember(inner) {
  const figure = figures().find((own) => own.contains(inner ?? null));
  if (page?.path !== location.pathname || isRestoring) return;
  if (figure) {
    used.delete(figure);
    used.add(figure);
  }
  const address = current();
  if (address.href === location.href) return;
  if (figure) address.hash = lastIn(address.searchParams) ?? "";
  try {
    history.replaceState(history.state, "", address);
  } catch {
    // A sandboxed frame has no address, and Safari refuses many changes in a row. The next catches up.
  }
}

/**
 * A link to a figure as it stands, with fields that are the reader's own. Those go in the fragment,
 * which no server is sent, and come back through `restore`. The page's address does not change.
 * @type {(inner: Element, own: Record<string, string>) => string}
 */
export function linkTo(inner, own) {
  const [address, name] = [current(), nameOf(inner.closest("figure"))];
  address.hash = written(new URLSearchParams(Object.entries(own).map(([field, value]) => [`${name}.${field}`, value]))) || name;
  return address.href;
}

/** The figure that the address leads to, unless it leads to an ordinary anchor. */
function destination() {
  const named = (/** @type {string} */ name) => figures().find((figure) => name && nameOf(figure) === name);
  const [anchor = ""] = fragment().keys();
  const [last, target] = [named(lastIn(page.fields)), document.getElementById(anchor)];
  if (!target || named(anchor)) return named(anchor.split(".")[0]) ?? last;
  // Material's tracking puts the heading above the window in place of the figure's name.
  if (!last || !document.getElementById("__config")?.textContent.includes("navigation.tracking")) return;
  const top = (/** @type {Element} */ inner) => (inner.getClientRects().length ? inner.getBoundingClientRect().top : top(inner.parentElement));
  const next = all(document, ":is(h2, h3, h4, h5, h6)[id]").find((heading) => top(heading) > top(target));
  return top(last) > top(target) - last.offsetHeight && (!next || top(last) < top(next) + innerHeight) ? last : undefined;
}

function land() {
  if (!landing) return;
  unfold(landing);
  reveal(landing, "start");
}

function arrive() {
  const keys = [...page.fields.keys()];
  isRestoring = true;
  for (const figure of figures()) {
    if (!restored.has(figure) && figure === destination() && (unfold(figure) || page.fresh)) {
      landing = figure;
      setTimeout(() => (landing = undefined), 2000);
      setTimeout(land);
    }
    restored.add(figure);
    const prefix = `${keys.length && nameOf(figure)}.`;
    if (!keys.some((key) => key.startsWith(prefix))) continue;
    used.add(figure);
    for (const [part, keeper, named] of partsOf(figure)) {
      if (!restored.has(part) && !lost.has(part)) keeper.restore(part, (field) => page.fields.get(named(field)));
    }
    for (const part of all(figure, [...keepers.keys()].join())) restored.add(part);
  }
  isRestoring = false;
}

/** For each page, also one that instant navigation brings. */
export function start() {
  if (document.readyState === "loading") return on("DOMContentLoaded", start);
  // A notebook's address is not ours.
  if (document.querySelector(".attention-notebook")) return;
  // A page has this script only if it has figures. If none shows, they are behind a password.
  const locked = cameLate || !figures().length || !!document.querySelector("[id^=mkdocs-][id$=crypted-content]");
  const fields = new URLSearchParams([...new URLSearchParams(location.search), ...[...fragment()].filter(([, value]) => value)]);
  // After a reload or Back, the browser or the theme puts the reader where they were.
  const fresh = locked || (!history.state?.y && (!!page || !isFirstPage() || loading().type === "navigate"));
  page = { path: location.pathname, search: location.search, fields, locked, fresh };
  for (const figure of used) if (!figure.isConnected) used.delete(figure);
  unlocking.disconnect();
  if (locked) unlocking.observe(document.body, { childList: true, subtree: true });
  arrive();
}

// On the window, so that each view has had the event first. By then its target may have been drawn anew.
for (const type of ["change", "click", "keydown", "pointerup", "popstate"]) {
  addEventListener(type, (event) => remember(/** @type {Element[]} */ (event.composedPath()).find((outer) => outer.localName === "figure")));
}
addEventListener("hashchange", () => {
  if (lastIn(fragment()) && location.hash.includes("=")) {
    restored = new WeakSet();
    return start();
  }
  const figure = page && figures().find((own) => fragment().has(nameOf(own)));
  if (figure && (unfold(figure) || !figure.id)) reveal(figure, "start");
});
// Late scripts and pictures move the page, until the reader takes over.
on("load", () => landing && setTimeout(land));
for (const type of /** @type {const} */ (["wheel", "pointerdown", "keydown"])) on(type, () => (landing = undefined));
on("click", (event) => {
  const link = /** @type {HTMLAnchorElement} */ (/** @type {Element} */ (within(event, "a[href]")));
  if (!link || link.host !== location.host || link.pathname !== page?.path || link.search === location.search) return;
  // Instant navigation fixes each anchor's query as the page arrives, and takes a link to another view for an anchor.
  if (link.hash && (link.dataset.anchor || (link.search === page.search && link.getAttribute("href") === link.href))) [link.search, link.dataset.anchor] = [location.search, "1"];
  else if (link.search) event.stopPropagation();
});
