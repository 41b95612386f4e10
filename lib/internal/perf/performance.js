// Most programs want only `performance.now()`, so the rest loads on first use.

const { illegalConstructor, missingArgs } = require('internal/errors');
const { Event } = require('internal/events/event');
const { EventTarget, defineEventHandler } = require('internal/events/event_target');
const { defineLazy } = require('internal/lazy');
const { defineInterface } = require('internal/webidl');

const { readClock } = internalBinding('loop');

const INTERNAL = Symbol('internal');
const timeline = () => require('internal/perf/timeline');
const loopTiming = () => require('internal/perf/loop_timing');

class Performance extends EventTarget {
  /** @param {unknown} [token] */
  constructor(token = undefined) {
    if (token !== INTERNAL) throw illegalConstructor();
    super();
  }

  now() {
    return readClock();
  }

  get timeOrigin() {
    return require('internal/perf/origin').timeOrigin();
  }

  /** @param {unknown} name @param {unknown} [options] */
  mark(name, options = undefined) {
    if (arguments.length === 0) throw missingArgs('name');
    return timeline().mark(name, options);
  }

  /** @param {string} name @param {unknown} [startOrOptions] @param {unknown} [endMark] */
  measure(name, startOrOptions = undefined, endMark = undefined) {
    if (arguments.length === 0) throw missingArgs('name');
    return timeline().measure(name, startOrOptions, endMark);
  }

  clearMarks(name = undefined) {
    timeline().clear('mark', name);
  }

  clearMeasures(name = undefined) {
    timeline().clear('measure', name);
  }

  clearResourceTimings(name = undefined) {
    timeline().clear('resource', name);
  }

  /** @param {unknown} size */
  setResourceTimingBufferSize(size) {
    if (arguments.length === 0) throw missingArgs('maxSize');
    timeline().resources.limit = Number.isSafeInteger(size) ? /** @type {number} */ (size) : 0;
  }

  /** @param {[Record<string, number>, string, string, unknown, string, unknown, number, string]} args */
  markResourceTiming(...args) {
    const [timing, url, initiator, , cacheMode, , status, deliveryType] = args;
    const announceFull = () => performance.dispatchEvent(new Event('resourcetimingbufferfull'));
    return timeline().markResource(announceFull, timing, url, initiator, cacheMode, status, deliveryType);
  }

  get nodeTiming() {
    return loopTiming().nodeTiming;
  }

  toJSON() {
    const { nodeTiming, timeOrigin } = this;
    return { nodeTiming, timeOrigin, eventLoopUtilization: loopTiming().eventLoopUtilization() };
  }
}

const { prototype } = Performance;
defineInterface(Performance, ['nodeTiming', 'timeOrigin']);
defineEventHandler(Performance, 'resourcetimingbufferfull');
defineLazy(prototype, 'eventLoopUtilization', () => loopTiming().eventLoopUtilization, false);
defineLazy(prototype, 'timerify', () => require('internal/perf/timerify').timerify, false);
for (const name of ['getEntries', 'getEntriesByName', 'getEntriesByType']) {
  defineLazy(prototype, name, () => /** @type {Fields} */ (require('internal/perf/observers').timelineQueries)[name]);
}

const performance = new Performance(INTERNAL);

module.exports = { Performance, performance };
