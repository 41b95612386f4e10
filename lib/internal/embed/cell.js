// What a cell has set going, and what becomes of it when the cell ends. `runtime/sandbox/cells.ts` is the other end.

const { isLoaded } = require('internal/bootstrap/loaders');
const functions = require('internal/embed/functions');
const { notices, promises } = require('internal/embed/messages');
const { disownCells, isOfCells } = require('internal/embed/owners');
const { runCallback } = require('internal/loop/callbacks');
const { waitingImmediates } = require('internal/loop/immediates');
const { activeRequests, failRequests } = require('internal/loop/requests');
const { hasClosers, listeners } = require('internal/loop/resources');
const { clearTimeout, waitingTimers } = require('internal/loop/timers');
const { forgetAwaited, isInFile, reportUnsettledValue } = require('internal/main/embedded');

const host = internalBinding('host');

// The host may still hold a function from a cell that was undone, whose number must not come to mean another.
functions.takeNumbersFrom(host.nextNumber);

const CLOSING_METHODS = ['destroy', 'terminate', 'close', 'kill'];
const closing = new WeakSet();

/** @param {{ frame: unknown }} work */
const isOwn = ({ frame }) => isOfCells(frame);

/** @param {unknown} handle a socket, server, watcher, worker or child */
function shut(handle) {
  if (Object(handle) !== handle || closing.has(Object(handle))) return;
  closing.add(Object(handle));
  const methods = CLOSING_METHODS.map((name) => Object(handle)[name]);
  const method = methods.find((each) => typeof each === 'function');
  if (method !== undefined) runCallback(method, handle, [], undefined);
}

/** The work that ends by itself, and soon. */
const hasShortWork = () => activeRequests().some(isOwn) || hasClosers() || waitingImmediates().some(isOwn);

const steps = {
  hasWork: () =>
    [...promises.values()].some(isOwn) ||
    hasShortWork() ||
    waitingTimers().some(isOwn) ||
    host.keepingAlive().some((id) => isOfCells(listeners.get(id)?.frame)),

  /** Gives the exit code. */
  end() {
    reportUnsettledValue();
    const { exitCode = 0 } = process;
    process.exitCode = undefined;
    return exitCode;
  },

  /**
   * The cell has thrown, which would have ended a process. Its calls of the host fail and its short work may end, since a
   * queue or a stream of an earlier cell would otherwise wait for them for ever.
   * @param {number[]} refused the host's promises to it
   * @param {unknown} error as the host gives one
   * @returns {boolean} whether all has stopped
   */
  stop(refused, error) {
    for (const id of refused) notices.get('settle')?.(id, false, error);
    for (const { timer } of waitingTimers().filter(isOwn)) clearTimeout(timer);
    if (isLoaded('internal/fetch/hop'))
      for (const [hop, frame] of require('internal/fetch/hop').waitingHops) if (isOfCells(frame)) hop.cancel();
    const handles = host.keepingAlive().flatMap((id) => listeners.get(id) ?? []);
    for (const { describe } of handles.filter(isOwn)) shut(Object(describe?.()).owner);
    if (refused.length > 0 || hasShortWork()) return false;
    disownCells();
    forgetAwaited();
    process.exitCode = undefined;
    return true;
  },

  /**
   * This heap is a copy from before a cell, and the host no longer has what it was waiting for then.
   * @param {number[]} kept the host's promises that will still settle
   * @param {unknown} error as the host gives one
   */
  resume(kept, error) {
    const alive = new Set(kept);
    const lostPromises = [...promises.keys()].filter((id) => !alive.has(id));
    const lostHandles = [...listeners];
    if (isLoaded('internal/language/atomics')) require('internal/language/atomics').forgetShared();
    // A `runFile` that was under way has failed with the cell.
    if (isInFile()) notices.get('endFile')?.();
    failRequests(error);
    for (const id of lostPromises) notices.get('settle')?.(id, false, error);
    for (const [id, { listener, frame, onLost = listener }] of lostHandles)
      if (listeners.has(id)) runCallback(onLost, undefined, [error], frame);
  },
};

module.exports = { steps };
