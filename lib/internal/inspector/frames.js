// The frames of a pause: how they are shown, and evaluating code in one.

const { runScript } = require('internal/inspector/evaluation');
const { UNAVAILABLE, hold, wrap } = require('internal/inspector/objects');
const { scripts, stackTraceOf } = require('internal/inspector/scripts');

const binding = internalBinding('inspector');

/**
 * @typedef {import('./client').Peer} Client
 * @typedef {ReturnType<typeof binding.frames>[number]} Frame
 */

/** The objects of a pause, which a client loses at its end. */
const GROUP = 'backtrace';
const PRIVATE_MEMBER = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(\??)\.(#[\w$]+)/g;

/** A copy of the variables of a scope. @param {number} frame @param {number} scope */
const copyScope = (frame, scope) =>
  Object.setPrototypeOf(
    Object.fromEntries(
      binding.readScope(frame, scope).map((each) => [each.name, 'value' in each ? each.value : UNAVAILABLE]),
    ),
    null,
  );

/** @param {Client} client @param {Frame[]} frames @param {unknown[]} returned holds the value that the first is returning */
function showFrames(client, frames, returned) {
  const remote = (/** @type {unknown} */ value) => wrap(client, value, { objectGroup: GROUP });
  const callFrames = frames
    .filter(({ isAwaiting }) => !isAwaiting)
    .map(({ functionName, functionLocation, location, receiver, scopes }, index) => {
      const url = scripts.get(location.scriptId)?.url ?? '';
      const scopeChain = scopes.map(({ type, name, startLocation, endLocation }, place) => ({
        type: type !== 'top' ? type : scripts.get(location.scriptId)?.isModule ? 'module' : 'script',
        name: name || undefined,
        startLocation,
        endLocation,
        object: {
          type: 'object',
          className: 'Object',
          description: 'Object',
          objectId: hold(client, undefined, GROUP, () => copyScope(index, place)),
        },
      }));
      return {
        callFrameId: `${index}`,
        functionName,
        functionLocation,
        location,
        url,
        scopeChain: [...scopeChain, { type: 'global', object: remote(globalThis) }],
        this: remote(receiver),
        returnValue: index === 0 && returned.length > 0 ? remote(returned[0]) : undefined,
        canBeRestarted: false,
      };
    });
  const awaiters = frames.filter(({ isAwaiting }) => isAwaiting);
  return {
    callFrames,
    asyncStackTrace: awaiters.length > 0 ? { description: 'await', ...stackTraceOf(awaiters) } : undefined,
  };
}

/** @param {string} name */
const inCompiledCode = (name) => new ReferenceError(`Cannot access '${name}', which compiled code has optimised out`);

/** An object for `with`, whose properties are the variables that a frame sees. @param {number} frame @param {Frame} shown */
function variablesOf(frame, { scopes }) {
  /** @param {string | symbol} name */
  const locate = (name) => {
    for (let scope = 0; scope < scopes.length && typeof name === 'string'; scope++) {
      const [variable] = binding.readScope(frame, scope, name);
      if (variable) return { scope, ...variable };
    }
    return undefined;
  };
  return new Proxy(Object.create(null), {
    has: (_, name) => locate(name) !== undefined,
    get(_, name) {
      const variable = locate(name);
      if (variable?.isUnknown) throw inCompiledCode(variable.name);
      if (variable && !('value' in variable))
        throw new ReferenceError(`Cannot access '${variable.name}' before initialization`);
      return variable?.value;
    },
    set(_, name, value) {
      const variable = locate(name);
      if (!variable || variable.isConstant) throw new TypeError('Assignment to constant variable.');
      if (!binding.writeVariable(frame, variable.scope, variable.name, value)) throw inCompiledCode(variable.name);
      return true;
    },
  });
}

/** @type {Function | undefined} */
let evaluatorIn;

/** @param {number} frame @param {Frame} shown @param {string} code */
function evaluateInFrame(frame, shown, code) {
  // The inner function is strict so that `this` stays as it is.
  evaluatorIn ??= runScript(
    `(function () { with (arguments[0]) with (arguments[1]) return (function () { 'use strict'; return eval($code); }); })`,
    'script',
    '',
  );
  // A private name cannot be written outside its class, so the field is reached by its key.
  const $fields = Object.fromEntries(binding.privateFields(shown.receiver).map(({ name, key }) => [name, key]));
  const $code = code.replace(PRIVATE_MEMBER, (whole, optional, name) =>
    name && Object.hasOwn($fields, name) ? `${optional && '?.'}[$fields['${name}']]` : whole,
  );
  const variables = variablesOf(frame, shown);
  const evaluator = Reflect.apply(/** @type {Function} */ (evaluatorIn), undefined, [
    variables,
    { __proto__: null, $code, $fields },
  ]);
  return Reflect.apply(evaluator, shown.receiver, 'arguments' in variables ? variables.arguments : []);
}

module.exports = { GROUP, evaluateInFrame, showFrames };
