// Counts what runs in the scripts that are compiled while it is on, and reports that as V8 does.

const { blockRanges } = require('internal/inspector/ranges');
const { idsByUrl, urlOf } = require('internal/inspector/scripts');

const binding = internalBinding('inspector');
const compiler = internalBinding('compiler');

/**
 * @typedef {import('./ranges').Range} Range
 * @typedef {{ url: string, ranges: number[], names: Record<number, string>, counts: Uint32Array,
 *   start: number, end: number }} Counted `start` and `end` leave out the function that a loader put around it
 */

/** @type {Counted[]} */
const counted = [];
/** How many want it on. */
let users = 0;

/** The counter that follows an `await` or a `yield`. @this {Uint32Array} @param {unknown} value @param {number} index */
function after(value, index) {
  this[index]++;
  return value;
}

/** The counter of a `?.`. @this {Uint32Array} @param {unknown} value @param {number} index */
function ifPresent(value, index) {
  if (value !== undefined && value !== null) this[index]++;
  return value;
}

const { compile } = compiler;
compiler.compile = (source, options, realm) => {
  const { filename = '', kind, lineOffset, columnOffset } = options ?? {};
  const plan =
    users > 0 && !/^(wasm:|<input>$|$)/.test(filename) ? binding.addCounters(source, kind === 'function') : undefined;
  if (plan === undefined) return compile(source, options, realm);
  let code;
  try {
    code = compile(plan.code, { ...options, filename, isFile: false }, realm);
  } catch {
    // For the error as it is in the script's own text.
    compile(source, options, realm);
    throw new Error(`Coverage cannot be counted in ${filename}`);
  }
  const counts = Object.assign(new Uint32Array(plan.ranges.length / 3), { after, ifPresent });
  binding.hideCounters(code, counts);
  const isWrapped = kind === 'function' && Math.min(lineOffset ?? 0, columnOffset ?? 0) < 0;
  const start = !isWrapped ? 0 : columnOffset && columnOffset < 0 ? -columnOffset : source.indexOf('\n') + 1;
  const end = isWrapped ? source.lastIndexOf('\n') : source.length;
  counted.push({ url: urlOf(filename), ranges: plan.ranges, names: plan.names, counts, start, end });
  return code;
};

/** @param {Counted} script @param {boolean} isDetailed @param {boolean} hasCounts */
function functionsOf({ ranges, names, counts, start, end }, isDetailed, hasCounts) {
  const within = (/** @type {number} */ offset) =>
    offset < 0 ? offset : Math.min(Math.max(offset, start), end) - start;
  /** @type {Map<number, { functionName: string, whole: Range, blocks: Range[], outer: number }>} */
  const functions = new Map();
  for (let index = start > 0 ? 1 : 0; index < counts.length; index++) {
    const count = hasCounts ? counts[index] : Math.min(counts[index], 1);
    const range = { startOffset: within(ranges[index * 3]), endOffset: within(ranges[index * 3 + 1]), count };
    const outer = ranges[index * 3 + 2];
    if (index in names) functions.set(index, { functionName: names[index], whole: range, blocks: [], outer });
    else if (isDetailed) functions.get(outer)?.blocks.push(range);
  }
  return [...functions.values()]
    .flatMap(({ functionName, whole, blocks, outer }) => {
      const inner = blockRanges(whole, blocks);
      const isShown = whole.count > 0 || inner.length > 0 || functions.get(outer)?.whole.count;
      const isBlockCoverage = isDetailed && (whole.count > 0 || inner.length > 0);
      return isShown ? { functionName, ranges: [whole, ...inner], isBlockCoverage } : [];
    })
    .sort((a, b) => a.ranges[0].startOffset - b.ranges[0].startOffset);
}

/** What has run since this was last called. */
function take(isDetailed = true, hasCounts = true) {
  const ids = idsByUrl();
  return counted.flatMap((script, index) => {
    const functions = script.counts.some((count) => count > 0) ? functionsOf(script, isDetailed, hasCounts) : [];
    script.counts.fill(0);
    return functions.length > 0 ? { scriptId: ids.get(script.url) ?? `${index + 1}`, url: script.url, functions } : [];
  });
}

function start() {
  users++;
}

function stop() {
  if (--users === 0) counted.length = 0;
}

/** In seconds. */
const timestamp = () => internalBinding('loop').readClock() / 1000;

module.exports = { start, stop, take, timestamp };
