// What the page keeps in the browser, as JSON under "flipforge:NAME:" and the page's path:
//
//     state   { game, replaced, level, hints }, where both games are as Game.saved gives them
//     draft   the text in the box for pasting
//     games   [{ moves, side, time }], newest first, with the time in ms since 1970
//
// Later releases must read these. Each tab has its own state and draft in sessionStorage, and a new
// tab starts from the latest, which are in localStorage.

const MOST_GAMES = 1000;
const PER_TAB = ["sessionStorage", "localStorage"];
const SHARED = ["localStorage"];
const unsaved = new Set(); // the names that the browser refused to store

const storageKey = (name) => `flipforge:${name}:${location.pathname}`;

/** The value in the first of these stores that has one, or null. */
function recall(name, stores = PER_TAB) {
  try {
    const texts = stores.map((store) => window[store].getItem(storageKey(name)));
    return JSON.parse(texts.find((text) => text !== null) ?? null);
  } catch {
    return null; // storage is forbidden, or the text is damaged
  }
}

function keep(name, value, stores = PER_TAB) {
  try {
    for (const store of stores) window[store].setItem(storageKey(name), JSON.stringify(value));
    unsaved.delete(name);
  } catch {
    unsaved.add(name); // storage is forbidden, or full
  }
}

let knownGames = []; // stands in for storage where that fails

/** Read anew each time, since another tab may have added some. */
function keptGames() {
  const stored = unsaved.has("games") ? null : recall("games", SHARED);
  if (Array.isArray(stored)) knownGames = stored.filter((one) => typeof one?.moves === "string");
  return knownGames;
}

/** A game takes the place of its own beginnings, so a line that was undone and left stays. */
function keepGame({ moves, side }) {
  const others = keptGames().filter((other) => !moves.startsWith(other.moves));
  knownGames = [{ moves, side, time: Date.now() }, ...others].slice(0, MOST_GAMES);
  keep("games", knownGames, SHARED);
}
