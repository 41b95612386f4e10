// What happens when the host stops at a trap or an exception: which clients want the pause, and how it ends.

const breakpoints = require('internal/inspector/breakpoints');
const { listeningTo } = require('internal/inspector/client');
const { isMuted } = require('internal/inspector/evaluation');
const { GROUP, evaluateInFrame, showFrames } = require('internal/inspector/frames');
const { wrap } = require('internal/inspector/objects');
const context = require('internal/loop/context');

const binding = internalBinding('inspector');

/**
 * @typedef {import('./client').Peer} Client
 * @typedef {'resume' | 'in' | 'over' | 'out'} Action
 * @typedef {{ isStep?: boolean, isDebugger?: boolean, hit?: import('./scripts').Location,
 *   thrown?: { uncaught: boolean, isRejection: boolean } }} Cause
 * @typedef {{ exceptions: string, skipsAll: boolean, breakpointsActive: boolean }} Wishes
 */

/** The id of the breakpoint that `continueToLocation` sets, which lasts until the next pause. */
const TEMPORARY = '';
const MAX_FRAMES = 200;

const state = {
  /** @type {WeakMap<Client, Wishes>} */
  wishes: new WeakMap(),
  /** @type {{ frames: import('./frames').Frame[], action?: Action, announce(client: Client): void } | undefined} */
  paused: undefined,
  /** Of the pause that a step is on its way to. */
  reason: 'other',
};

/** @param {Client} client @returns {Wishes} */
function wishesOf(client) {
  if (!state.wishes.has(client))
    state.wishes.set(client, { exceptions: 'none', skipsAll: false, breakpointsActive: true });
  return /** @type {Wishes} */ (state.wishes.get(client));
}

/** @param {string | undefined} condition one that throws does not hold */
function holds(condition) {
  try {
    return !condition || Boolean(evaluateInFrame(0, binding.frames(1, true)[0], condition));
  } catch {
    return false;
  }
}

/** @param {Cause} cause @param {...unknown} values what is being thrown or returned */
function onPause({ isStep, isDebugger, hit, thrown }, ...values) {
  if (isMuted(thrown !== undefined)) return 'none';
  const audience = listeningTo('Debugger').filter((client) => !wishesOf(client).skipsAll);
  const isActive = (/** @type {Client} */ client) => audience.includes(client) && wishesOf(client).breakpointsActive;
  const hits = (hit ? breakpoints.at(hit) : []).filter(
    ({ client, id, condition }) => id === TEMPORARY || (isActive(client) && holds(condition)),
  );
  if (audience.length === 0) return 'resume';
  if (!(isStep || thrown || hits.length > 0 || (isDebugger && audience.some(isActive)))) return 'none';
  breakpoints.remove(({ id }) => id === TEMPORARY);
  const frames = binding.frames(MAX_FRAMES, true);
  const reason = thrown
    ? thrown.isRejection
      ? 'promiseRejection'
      : 'exception'
    : isStep && (hits.length === 0 || state.reason !== 'step')
      ? state.reason
      : 'other';
  const announce = (/** @type {Client} */ client) =>
    client.notify('Debugger.paused', {
      ...showFrames(client, frames, thrown ? [] : values),
      reason,
      data: thrown && { ...wrap(client, values[0], { objectGroup: GROUP }), uncaught: thrown.uncaught },
      hitBreakpoints: hits.filter((each) => each.client === client && each.id !== TEMPORARY).map(({ id }) => id),
    });
  /** @type {NonNullable<typeof state.paused>} */
  const paused = { frames, announce };
  const { current, latest } = context;
  state.paused = paused;
  try {
    for (const client of audience) announce(client);
    // A client in this thread has had its say by now.
    const isHeld = () => paused.action === undefined && listeningTo('Debugger').some(({ isRemote }) => isRemote);
    if (isHeld()) require('internal/inspector/port').serveWhile(isHeld);
  } finally {
    state.paused = undefined;
    Object.assign(context, { current, latest });
  }
  state.reason = 'step';
  for (const client of listeningTo('Debugger')) {
    client.releaseGroup(GROUP);
    client.notify('Debugger.resumed');
  }
  return paused.action ?? 'resume';
}

module.exports = { TEMPORARY, onPause, state, wishesOf };
