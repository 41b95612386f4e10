// An agent's `requests`, `sockets` and `freeSockets`: lists by the name of an origin, of which none is ever empty.

/** @template T @typedef {Record<string, T[]>} Shelves */

/** @template T @param {Shelves<T>} shelves @param {string} name */
const countOn = (shelves, name) => shelves[name]?.length ?? 0;

/** @template T @param {Shelves<T>} shelves @param {string} name @param {T} item */
function shelve(shelves, name, item) {
  if (name in shelves) shelves[name].push(item);
  else shelves[name] = [item];
}

/** @template T @param {Shelves<T>} shelves @param {string} name @param {number} place from the end, if negative */
function takeAt(shelves, name, place) {
  const item = shelves[name]?.splice(place, 1)[0];
  if (countOn(shelves, name) === 0) delete shelves[name];
  return /** @type {T | undefined} */ (item);
}

/** @template T @param {Shelves<T>} shelves @param {string} name @param {T} item */
function unshelve(shelves, name, item) {
  const place = shelves[name]?.indexOf(item);
  if (place >= 0) takeAt(shelves, name, place);
}

module.exports = { countOn, shelve, takeAt, unshelve };
