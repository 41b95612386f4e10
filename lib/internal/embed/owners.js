// Which call from the host caused the code that is running. The call rides in the asynchronous context, as a store does.

const { followPromises } = require('internal/async_hooks/frames');
const { watch } = require('internal/embed/dropped');
const context = /** @type {{ current: Record<symbol, { call: number }> | undefined }} */ (
  require('internal/loop/context')
);
const { looseRef } = require('internal/loose_ref');

const host = internalBinding('host');

const OWNER = Symbol('owner');

let followsPromises = false;

/** @param {number} call */
const forgetting = (call) => () => host.forget(call);

/** The context for all that `call` starts. The host hears when nothing is left that could run in it. @param {number} call */
function frameFor(call) {
  if (!followsPromises) followPromises();
  followsPromises = true;
  // The host also finds it by its place: see `runtime/engine/running-call.ts`.
  const owner = { call };
  watch(looseRef(owner), forgetting(call));
  return { [OWNER]: owner };
}

/** Cells share an owner, since one may take up a socket that another opened. @type {{ call: number } | undefined} */
let ownerOfCells;

/** @param {number} call */
function frameForCell(call) {
  if (!followsPromises) followPromises();
  followsPromises = true;
  if (ownerOfCells !== undefined) host.forget(ownerOfCells.call);
  ownerOfCells = Object.assign(ownerOfCells ?? {}, { call });
  return { [OWNER]: ownerOfCells };
}

/** @param {unknown} noted what was noted as a callback's context, which under `async_hooks` has that inside it */
function isOfCells(noted) {
  const { frame = noted } = Object(noted);
  return ownerOfCells !== undefined && Object(frame)[OWNER] === ownerOfCells;
}

/** Later cells do not wait for what is left of the earlier ones. */
function disownCells() {
  if (ownerOfCells !== undefined) watch(looseRef(ownerOfCells), forgetting(ownerOfCells.call));
  ownerOfCells = undefined;
}

internalBinding('engine').setHook('owner', () => context.current?.[OWNER]?.call);

module.exports = { disownCells, frameFor, frameForCell, isOfCells };
