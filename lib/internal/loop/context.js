/**
 * @typedef {object} Tracker
 * @property {(type: string, resource?: object, isSingleUse?: boolean) => unknown} open gives what stands in for `current`
 * @property {(frame: unknown, callback: Function, receiver: unknown, args: ArrayLike<unknown>) => unknown} run
 * @property {(frame: unknown) => void} close
 */

/**
 * The asynchronous context that `AsyncLocalStorage` reads. Whatever schedules a callback notes `current`, and
 * `runCallback` puts it back for the call. It stays undefined in a program that uses no storage.
 *
 * `latest` is the context of the callback or promise handler that ran last, until the microtasks are done. It stands in
 * for `current` in what the engine does between two handlers: rejecting a derived promise, and starting an `import()`.
 *
 * The engine reads and writes the first three fields by their places: see `tools/engine/edits/11-carry-await-context.ts`.
 *
 * `tracker` is set only once a program asks for asynchronous ids or hooks.
 * @type {{ current: unknown, latest: unknown, carriesAwaits: boolean, tracker: Tracker | undefined }}
 */
module.exports = { current: undefined, latest: undefined, carriesAwaits: false, tracker: undefined };
