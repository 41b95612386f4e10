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

internalBinding('engine').setHook('owner', () => context.current?.[OWNER]?.call);

module.exports = { frameFor };
