/**
 * The asynchronous context that `AsyncLocalStorage` reads. Whatever schedules a callback notes `current`, and
 * `runCallback` puts it back for the call. It stays undefined in a program that uses no storage.
 * @type {{ current: unknown }}
 */
module.exports = { current: undefined };
