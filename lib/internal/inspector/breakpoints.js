// Clients' breakpoints, and the scripts that they want steps to pass by.

const { scripts } = require('internal/inspector/scripts');

const binding = internalBinding('inspector');

/**
 * @typedef {import('./client').Peer} Client
 * @typedef {import('./scripts').Script} Script
 * @typedef {import('./scripts').Location} Location
 * @typedef {{ id: string, client: Client, lineNumber: number, columnNumber: number, condition?: string,
 *   matches(script: Script): boolean, locations: Location[] }} Breakpoint
 */

/** @type {Set<Breakpoint>} */
const breakpoints = new Set();
/** @type {Map<Client, { pattern?: RegExp, skipsAnonymous?: boolean, ids: Set<string> }>} */
const ignoring = new Map();

/** @param {Script} script */
function configure({ scriptId, url }) {
  const locations = [...breakpoints].flatMap((each) => each.locations).filter((each) => each.scriptId === scriptId);
  const isIgnored = [...ignoring.values()].some(
    ({ pattern, skipsAnonymous, ids }) => ids.has(scriptId) || (url === '' ? skipsAnonymous : pattern?.test(url)),
  );
  binding.configureScript(
    Number(scriptId),
    locations.map((each) => [each.lineNumber, each.columnNumber]),
    isIgnored,
  );
}

/** It goes to the first place at or after the one that was asked for. @param {Breakpoint} breakpoint @param {Script} script */
function resolve(breakpoint, script) {
  if (!breakpoint.matches(script)) return undefined;
  const [stop] = binding.stopsFrom(Number(script.scriptId), breakpoint.lineNumber, breakpoint.columnNumber, 1);
  const location = stop && { scriptId: stop.scriptId, lineNumber: stop.lineNumber, columnNumber: stop.columnNumber };
  if (location) breakpoint.locations.push(location);
  return location;
}

/** @param {Omit<Breakpoint, 'locations'>} wanted */
function add(wanted) {
  const { id, client } = wanted;
  if ([...breakpoints].some((each) => each.id === id && each.client === client))
    throw new Error('Breakpoint at specified location already exists.');
  const breakpoint = { ...wanted, locations: /** @type {Location[]} */ ([]) };
  const found = [...scripts.values()].filter((script) => resolve(breakpoint, script));
  breakpoints.add(breakpoint);
  for (const script of found) configure(script);
  return breakpoint;
}

/** @param {(breakpoint: Breakpoint) => boolean} isUnwanted */
function remove(isUnwanted) {
  for (const breakpoint of [...breakpoints].filter(isUnwanted)) {
    breakpoints.delete(breakpoint);
    for (const { scriptId } of breakpoint.locations) configure(/** @type {Script} */ (scripts.get(scriptId)));
  }
}

/** @param {Script} script */
function placeIn(script) {
  const resolved = [...breakpoints].filter((breakpoint) => resolve(breakpoint, script));
  if (resolved.length + ignoring.size > 0) configure(script);
  for (const { client, id, locations } of resolved)
    client.notify('Debugger.breakpointResolved', { breakpointId: id, location: locations.at(-1) });
}

/** @param {Location} place */
const at = ({ scriptId, lineNumber, columnNumber }) =>
  [...breakpoints].filter(({ locations }) =>
    locations.some(
      (each) => each.scriptId === scriptId && each.lineNumber === lineNumber && each.columnNumber === columnNumber,
    ),
  );

/** @param {Client} client @param {{ pattern?: RegExp, skipsAnonymous?: boolean } | undefined} rules none to ignore nothing */
function ignore(client, rules) {
  if (rules !== undefined) ignoring.set(client, { ids: new Set(), ...ignoring.get(client), ...rules });
  else if (!ignoring.delete(client)) return;
  for (const script of scripts.values()) configure(script);
}

/** @param {Client} client @param {Script} script @param {boolean} isIgnored */
function ignoreScript(client, script, isIgnored) {
  const rules = ignoring.get(client) ?? { ids: new Set() };
  if (isIgnored) rules.ids.add(script.scriptId);
  else rules.ids.delete(script.scriptId);
  ignoring.set(client, rules);
  configure(script);
}

module.exports = { add, at, ignore, ignoreScript, placeIn, remove };
