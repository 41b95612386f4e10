// Reports each callback of the loop to the host's tracer. Only a traced guest loads this.

const { Role, observeReactions } = require('internal/async_hooks/frames');
const context = require('internal/loop/context');
const { onStart } = require('internal/process/start');
const { findCaller, findWaiter } = require('internal/trace/places');

const { begin, end } = internalBinding('trace');

/** @typedef {import('internal/loop/context').Tracker} Tracker */

const MOST_PENDING_SHOWN = 10;

/** @type {Record<string, string>} */
const NAMES = {
  Immediate: 'setImmediate',
  TickObject: 'nextTick',
  Microtask: 'queueMicrotask',
  Promise: 'promise reaction',
  Request: 'I/O request',
  Handle: 'I/O handle',
  Closer: 'close callback',
};

/** The tracker of `async_hooks`, if the program uses them. @type {Tracker | undefined} */
let hooksTracker;
/** What the library schedules by itself is put down to the place that set it going. */
let runningPlace = '';
let isTracing = false;
/** All that may keep the loop alive. @type {Set<Scheduled>} */
const outstanding = new Set();

/** @param {Fields} timer */
const timerName = (timer) => `${timer._repeat ? 'setInterval' : 'setTimeout'} ${timer._idleTimeout} ms`;

class Scheduled {
  /** What the loop would have kept in place of this. @type {unknown} */
  frame;

  /** @param {string} type @param {ReturnType<typeof findCaller>} caller @param {unknown} [resource] */
  constructor(type, { place = runningPlace, area }, resource) {
    const name = type === 'Timeout' ? timerName(/** @type {Fields} */ (resource)) : (NAMES[type] ?? type);
    this.name = area === undefined ? name : `${name} in ${area}`;
    this.place = place;
    this.type = type;
    this.resource = resource;
  }

  /** @param {Function} callback @param {unknown[]} args */
  run(callback, args) {
    const outer = runningPlace;
    runningPlace = this.place;
    begin('callback', this.name, this.place);
    try {
      return Reflect.apply(callback, undefined, args);
    } finally {
      end();
      runningPlace = outer;
    }
  }
}

/** @type {Tracker['run']} */
function runUntraced(frame, callback, receiver, args) {
  context.current = frame;
  return hooksTracker ? hooksTracker.run(frame, callback, receiver, args) : Reflect.apply(callback, receiver, args);
}

/** @type {Tracker} */
const tracker = {
  open(type, resource, isSingleUse) {
    const frame = hooksTracker?.open(type, resource, isSingleUse) ?? context.current;
    if (!isTracing) return frame;
    const scheduled = new Scheduled(type, findCaller(), resource);
    scheduled.frame = frame;
    if (type === 'Request' || type === 'Timeout' || type === 'Handle') outstanding.add(scheduled);
    return scheduled;
  },
  run(frame, callback, receiver, args) {
    if (!(frame instanceof Scheduled)) return runUntraced(frame, callback, receiver, args);
    if (frame.type === 'Request') outstanding.delete(frame);
    // A timer that has fired is closed, but can be started again.
    else if (frame.type === 'Timeout') outstanding.add(frame);
    return frame.run(runUntraced, [frame.frame, callback, receiver, args]);
  },
  close(frame) {
    if (frame instanceof Scheduled) outstanding.delete(frame);
    hooksTracker?.close(frame instanceof Scheduled ? frame.frame : frame);
  },
};

/** @param {Function} handler @param {number} role */
function traceReaction(handler, role) {
  if (!isTracing || role === Role.adopt) return handler;
  const caller = findWaiter(handler);
  // The library's own promises, such as the one behind `queueMicrotask`, would only bury the program's.
  if (!caller.isDirect) return handler;
  const scheduled = new Scheduled('Promise', caller);
  return (/** @type {unknown} */ value) => scheduled.run(handler, [value]);
}

/** @param {string} name @param {string} [place] */
function markPending(name, place = '') {
  begin('pending', name, place);
  end();
}

/** The loop is about to sleep. @param {number[]} resourceIds the host's resources that keep it alive */
function reportPending(resourceIds) {
  const ids = new Set(resourceIds);
  let count = 0;
  for (const { type, resource, name, place } of outstanding) {
    if (
      !(
        type === 'Request' ||
        (type === 'Handle'
          ? ids.has(/** @type {{ id: number, hasRef(): boolean }} */ (resource).id)
          : /** @type {{ id: number, hasRef(): boolean }} */ (resource).hasRef())
      )
    )
      continue;
    if (++count > MOST_PENDING_SHOWN) return markPending('and more');
    markPending(name, place);
  }
  if (count === 0) markPending('work on the host');
}

function startTracing() {
  isTracing = true;
  if (context.tracker === tracker) return;
  hooksTracker = context.tracker;
  // `async_hooks` puts its own tracker here when it is first used, and this one has to stay in front of it.
  Object.defineProperty(context, 'tracker', {
    get: () => tracker,
    set(next) {
      hooksTracker = next;
    },
  });
  observeReactions(traceReaction);
  internalBinding('engine').setHook('pending', reportPending);
}

// A start from a snapshot of a traced guest need not be traced. But its timers hold frames that only this tracker opens.
onStart(() => {
  isTracing = false;
});

module.exports = { startTracing };
