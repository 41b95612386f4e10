// Who is asking for something: where in the program, and through which part of the standard library.

const { isLoaded } = require('internal/bootstrap/loaders');
const { parseFrames } = require('internal/call_site');

const { captureFrames } = internalBinding('engine');
const { placeOfAwait } = internalBinding('trace');

const DEEPEST_SEARCH = 40;
const AREA = /^node:(?:internal\/|vendor\/)?(\w+)/;
const WATCHERS = ['trace', 'async_hooks'];
/** These only carry a request, and say nothing of what it is for. */
const CARRIERS = ['loop', 'bootstrap'];

/** @param {{ file: string, line: number, column: number }} here */
function placeOf(here) {
  const { file, line, column } =
    (isLoaded('internal/source_map/cache') &&
      require('internal/source_map/cache').originalPosition(here.file, here.line, here.column)) ||
    here;
  return `${file}:${line}:${column}`;
}

/**
 * There is no `place` if none of the program's code is on the stack. `isDirect` means that none of the library's is above it.
 * @returns {{ place?: string, area?: string, isDirect: boolean }}
 */
function findCaller() {
  let area;
  let isDirect = true;
  for (const site of parseFrames(captureFrames(DEEPEST_SEARCH, findCaller, undefined))) {
    const file = site.getFileName();
    const [, name] = AREA.exec(file ?? '') ?? [];
    if (!file || WATCHERS.includes(name)) continue;
    if (name === undefined)
      return {
        place: placeOf({ file, line: Number(site.getLineNumber()), column: Number(site.getColumnNumber()) }),
        area,
        isDirect,
      };
    isDirect = false;
    if (!CARRIERS.includes(name)) area ??= name;
  }
  return { area, isDirect: false };
}

/**
 * Who gives a promise this handler. A function that awaits has left the stack by then.
 * @param {Function} handler
 * @returns {ReturnType<typeof findCaller>}
 */
function findWaiter(handler) {
  const awaiting = placeOfAwait(handler);
  if (!awaiting) return findCaller();
  return AREA.test(awaiting.file) ? { isDirect: false } : { place: placeOf(awaiting), isDirect: true };
}

module.exports = { findCaller, findWaiter };
