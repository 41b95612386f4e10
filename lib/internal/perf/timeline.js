// Marks, measures and resource timings: the part of `performance` that keeps entries.

const { DOMException } = require('internal/dom_exception');
const { codedError } = require('internal/errors');
const { setImmediate } = require('internal/loop/immediates');
const entries = require('internal/perf/entries');
const { notify, timeline } = require('internal/perf/observers');
const { validateString } = require('internal/validators');

const { INTERNAL, MILESTONES, checkedTime } = entries;
const { readClock } = internalBinding('loop');

/** The latest mark of each name. @type {Map<string, number>} */
const markTimes = new Map();

/** @template {InstanceType<typeof entries.PerformanceEntry>} Entry @param {Entry} entry */
function keep(entry) {
  timeline[entry.entryType].push(entry);
  notify(entry);
  return entry;
}

/** @param {unknown} name @param {unknown} options */
function mark(name, options) {
  const entry = new entries.PerformanceMark(name, options);
  markTimes.set(entry.name, entry.startTime);
  return keep(entry);
}

/** @param {unknown} moment a time, or the name of a mark @returns {number | undefined} */
function timeOf(moment) {
  if (moment === undefined) return undefined;
  if (typeof moment === 'number') return checkedTime(moment, 'time');
  const name = `${moment}`;
  if (MILESTONES.includes(name))
    return /** @type {Record<string, number>} */ (require('internal/perf/loop_timing').nodeTiming)[name];
  if (!markTimes.has(name)) throw new DOMException(`The "${name}" performance mark has not been set`, 'SyntaxError');
  return markTimes.get(name);
}

/** @param {string} name @param {unknown} startOrOptions @param {unknown} endMark */
function measure(name, startOrOptions, endMark) {
  validateString(name, 'name');
  const options =
    typeof startOrOptions === 'object' ? /** @type {Fields} */ (startOrOptions ?? {}) : { start: startOrOptions };
  /** @param {string} message */
  const misuse = (message) => codedError(TypeError, 'ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS', message);
  if (options === startOrOptions && endMark !== undefined && (options.start ?? options.end) !== undefined) {
    throw misuse('endMark must not be specified');
  }
  const [start, givenEnd, duration] = [options.start, endMark ?? options.end, options.duration].map(timeOf);
  if (start !== undefined && givenEnd !== undefined && duration !== undefined) {
    throw misuse('Must not have options.start, options.end, and options.duration specified');
  }
  const end = givenEnd ?? (start !== undefined && duration !== undefined ? start + duration : readClock());
  const startTime = start ?? (givenEnd !== undefined && duration !== undefined ? end - duration : 0);
  const detail = entries.copyOfDetail(options.detail);
  const length = (start ?? givenEnd) !== undefined && duration !== undefined ? duration : end - startTime;
  return keep(
    new entries.PerformanceMeasure(INTERNAL, { name, entryType: 'measure', startTime, duration: length, detail }),
  );
}

/** @param {string} type @param {unknown} name undefined for all */
function clear(type, name) {
  const only = name === undefined ? undefined : `${name}`;
  timeline[type] = timeline[type].filter((entry) => only !== undefined && entry.name !== only);
  if (type !== 'mark') return;
  if (only === undefined) markTimes.clear();
  else markTimes.delete(only);
}

const resources = { limit: 250, overflow: /** @type {unknown[]} */ ([]) };

/** @param {() => void} announceFull lets listeners make room @param {Parameters<typeof entries.resourceFields>} facts */
function markResource(announceFull, ...facts) {
  const entry = new entries.PerformanceResourceTiming(INTERNAL, entries.resourceFields(...facts));
  const room = () => Math.max(resources.limit - timeline.resource.length, 0);
  if (room() > 0 && resources.overflow.length === 0) return keep(entry);
  notify(entry);
  if (resources.overflow.push(entry) > 1) return entry;
  setImmediate(() => {
    const { overflow } = resources;
    while (overflow.length > 0) {
      if (room() === 0) announceFull();
      if (room() === 0) overflow.length = 0;
      timeline.resource.push(
        .../** @type {InstanceType<typeof entries.PerformanceEntry>[]} */ (overflow.splice(0, room())),
      );
    }
  });
  return entry;
}

module.exports = { clear, mark, markResource, measure, resources };
