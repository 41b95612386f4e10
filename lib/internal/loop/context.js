/**
 * @typedef {object} Scope
 * @property {(callback: Function, receiver: unknown, args: ArrayLike<unknown>) => unknown} run
 * @property {() => void} destroy
 */

/**
 * The asynchronous context that `AsyncLocalStorage` reads. Whatever schedules a callback notes `current`, and
 * `runCallback` puts it back for the call. It stays undefined in a program that uses no storage.
 *
 * `track` is set only once a program asks for asynchronous ids or hooks. The scope it gives stands in for `current`.
 * @type {{ current: unknown, track: undefined | ((type: string, resource?: object, isSingleUse?: boolean) => Scope) }}
 */
module.exports = { current: undefined, track: undefined };
