// What a cell has set going, and what becomes of it when the cell ends. `runtime/sandbox/cells.ts` is the other end.

const functions = require('internal/embed/functions');
const { notices, promises } = require('internal/embed/messages');
const { disownCells, isOfCells } = require('internal/embed/owners');
const { runCallback } = require('internal/loop/callbacks');
const { clearImmediate, waitingImmediates } = require('internal/loop/immediates');
const { activeRequests, failRequests } = require('internal/loop/requests');
const { emit, hasClosers, listeners } = require('internal/loop/resources');
const { clearTimeout, waitingTimers } = require('internal/loop/timers');
const { forgetAwaited, isInFile, reportUnsettledValue } = require('internal/main/embedded');

const host = internalBinding('host');

// The host may still hold a function from a cell that was undone, whose number must not come to mean another.
functions.takeNumbersFrom(host.nextNumber);

const CLOSING_METHODS = ['destroy', 'terminate', 'close', 'kill'];

/** @param {{ frame: unknown }} work */
const isOwn = ({ frame }) => isOfCells(frame);

/** @param {unknown} handle a socket, server, watcher, worker or child */
function shut(handle) {
  const methods = CLOSING_METHODS.map((name) => Object(handle)[name]);
  const method = methods.find((each) => typeof each === 'function');
  if (method !== undefined) runCallback(method, handle, [], undefined);
}

const steps = {
  hasWork: () =>
    [...promises.values()].some(isOwn) ||
    activeRequests().some(isOwn) ||
    hasClosers() ||
    waitingTimers().some(isOwn) ||
    waitingImmediates().some(isOwn) ||
    host.keepingAlive().some((id) => isOfCells(listeners.get(id)?.frame)),

  /** Gives the exit code. */
  end() {
    reportUnsettledValue();
    const { exitCode = 0 } = process;
    process.exitCode = undefined;
    return exitCode;
  },

  /** The cell has thrown, which would have ended a process. @param {number[]} dropped the host's promises to it */
  stop(dropped) {
    for (const id of dropped) promises.delete(id);
    for (const { timer } of waitingTimers().filter(isOwn)) clearTimeout(timer);
    for (const { immediate } of waitingImmediates().filter(isOwn)) clearImmediate(immediate);
    const handles = host
      .keepingAlive()
      .flatMap((id) => listeners.get(id) ?? [])
      .filter(isOwn);
    disownCells();
    for (const { describe } of handles) shut(Object(describe?.()).owner);
    forgetAwaited();
    process.exitCode = undefined;
  },

  /**
   * This heap is a copy from before a cell, and the host no longer has what it was waiting for then.
   * @param {number[]} kept the host's promises that will still settle
   * @param {number[]} streams
   * @param {unknown} error as the host gives one
   */
  resume(kept, streams, error) {
    const alive = new Set(kept);
    const lostPromises = [...promises.keys()].filter((id) => !alive.has(id));
    const lostHandles = [...listeners.values()];
    // A `runFile` that was under way has failed with the cell.
    if (isInFile()) notices.get('endFile')?.();
    failRequests(error);
    for (const id of lostPromises) notices.get('settle')?.(id, false, error);
    for (const { describe } of lostHandles) shut(Object(describe?.()).owner);
    for (const id of streams) emit(id, 'end');
  },
};

module.exports = { steps };
