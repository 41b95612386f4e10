// A script's functions, aggregates and authorizer, as SQLite calls them.

const { connections } = require('internal/sqlite/connection');
const { c, callbacks, heap, pointers, readOptionalString, withString } = require('internal/sqlite/engine');
const { invalidArgument, toBoolean, toCallback } = require('internal/sqlite/errors');
const { cells, failWith, readCells, returnValue } = require('internal/sqlite/values');

/** @typedef {InstanceType<typeof import('internal/sqlite/connection').Connection>} Connection */
/**
 * @typedef {object} Definition
 * @property {Connection} connection
 * @property {boolean} asBigInts
 * @property {Function} [step] or the function itself
 * @property {Function} [inverse]
 * @property {Function} [result]
 * @property {unknown} [start]
 * @property {Map<number, unknown>} states of the groups under way, by their addresses
 */

const Flag = { utf8: 1, deterministic: 0x800, directOnly: 0x80000 };
/** What a group's own word in SQLite's memory says of it. */
const Group = { new: 0, begun: 1, reported: 2 };
const Verdict = { ok: 0, deny: 1, ignore: 2 };

/** @type {Map<number, Definition>} */
const definitions = new Map();
let lastId = 0;

/** @param {number} context @param {(definition: Definition) => void} work */
function serve(context, work) {
  const definition = /** @type {Definition} */ (definitions.get(c.user_data(context)));
  const hasWorked = definition.connection.callBack(() => work(definition) ?? true, false);
  if (!hasWorked) failWith(context, '');
}

/** @param {Definition} definition @param {number} count @param {number} values */
function readArguments({ asBigInts }, count, values) {
  c.readArguments(values, count, cells);
  return readCells(count, asBigInts);
}

/** The address that stands for the group, whose state is begun if need be. @param {Definition} definition @param {number} context */
function groupOf({ states, start }, context) {
  const group = c.aggregate_context(context, 4);
  if (heap.words[group >> 2] === Group.new) states.set(group, typeof start === 'function' ? start() : start);
  heap.words[group >> 2] = Group.begun;
  return group;
}

/** @param {'step' | 'inverse'} name @returns {(context: number, count: number, values: number) => void} */
const folder = (name) => (context, count, values) =>
  serve(context, (definition) => {
    const { states, [name]: fold } = definition;
    const group = groupOf(definition, context);
    states.set(group, fold?.(states.get(group), ...readArguments(definition, count, values)));
  });

/** @param {Definition} definition @param {number} context */
function report(definition, context) {
  const { states, result } = definition;
  const group = groupOf(definition, context);
  returnValue(context, result === undefined ? states.get(group) : result(states.get(group)));
  heap.words[group >> 2] = Group.reported;
}

Object.assign(callbacks, {
  /** @param {number} context @param {number} count @param {number} values */
  scalar: (context, count, values) =>
    serve(context, (definition) => {
      const { step } = definition;
      returnValue(context, step?.(...readArguments(definition, count, values)));
    }),
  step: folder('step'),
  inverse: folder('inverse'),
  /** @param {number} context */
  value: (context) => serve(context, (definition) => report(definition, context)),
  /** A window has reported each row already, and is only told that it is over. @param {number} context */
  final(context) {
    const { states } = /** @type {Definition} */ (definitions.get(c.user_data(context)));
    const group = c.aggregate_context(context, 4);
    if (heap.words[group >> 2] !== Group.reported) serve(context, (definition) => report(definition, context));
    states.delete(group);
  },
  /** @param {number} id */
  forget: (id) => void definitions.delete(id),
  /** @param {number} database @param {number} action @param {number[]} names */
  authorize(database, action, ...names) {
    const connection = /** @type {Connection} */ (connections.get(database));
    return connection.callBack(() => {
      const { authorizer } = connection;
      const verdict = authorizer?.(action, ...names.map(readOptionalString));
      if (!Number.isInteger(verdict))
        throw new TypeError('Authorizer callback must return an integer authorization code');
      if (Object.values(Verdict).includes(verdict)) return verdict;
      throw new RangeError('Authorizer callback returned a invalid authorization code');
    }, Verdict.deny);
  },
});

/** @param {Connection} connection @param {Record<string, unknown>} options */
function readOptions(connection, options) {
  /** @param {string} name */
  const has = (name) => toBoolean(options[name], `options.${name}`, false);
  const [asBigInts, isVariadic] = [has('useBigIntArguments'), has('varargs')];
  const flags = Flag.utf8 | (has('deterministic') ? Flag.deterministic : 0) | (has('directOnly') ? Flag.directOnly : 0);
  return { common: { connection, asBigInts, states: new Map() }, isVariadic, flags };
}

/** @param {Connection} connection @param {string} name @param {Record<string, unknown>} options @param {unknown} given */
function defineFunction(connection, name, options, given) {
  const step = /** @type {Function} */ (toCallback(given, 'function'));
  const { common, isVariadic, flags } = readOptions(connection, options);
  const count = isVariadic ? -1 : step.length;
  const id = ++lastId;
  definitions.set(id, { ...common, step });
  const { scalar, forget } = pointers;
  connection.check(
    withString(name, (text) => c.create_function_v2(connection.pointer, text, count, flags, id, scalar, 0, 0, forget)),
  );
}

/** @param {Connection} connection @param {string} name @param {Record<string, unknown>} options */
function defineAggregate(connection, name, options) {
  const { start } = options;
  if (start === undefined) throw invalidArgument('options.start', 'a function or a primitive value');
  const step = /** @type {Function} */ (toCallback(options.step, 'options.step'));
  const inverse = toCallback(options.inverse, 'options.inverse', undefined);
  const result = toCallback(options.result, 'options.result', undefined);
  const { common, isVariadic, flags } = readOptions(connection, options);
  const count = isVariadic ? -1 : Math.max(step.length, inverse?.length ?? 0, 1) - 1;
  const id = ++lastId;
  definitions.set(id, { ...common, start, step, inverse, result });
  const [value, undo] = inverse === undefined ? [0, 0] : [pointers.value, pointers.inverse];
  const parts = [pointers.step, pointers.final, value, undo, pointers.forget];
  connection.check(
    withString(name, (text) => c.create_window_function(connection.pointer, text, count, flags, id, ...parts)),
  );
}

/** @param {Connection} connection @param {Function | undefined} authorizer */
function setAuthorizer(connection, authorizer) {
  connection.authorizer = authorizer;
  const callback = authorizer === undefined ? 0 : pointers.authorize;
  connection.check(c.set_authorizer(connection.pointer, callback, connection.pointer));
}

module.exports = { defineAggregate, defineFunction, setAuthorizer };
