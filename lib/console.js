const { inspect } = require('internal/util/inspect');

const { write } = internalBinding('stdio');

/** @param {1 | 2} fd @returns {(...args: unknown[]) => void} */
const printer =
  (fd) =>
  (...args) =>
    write(fd, `${args.map((arg) => (typeof arg === 'string' ? arg : inspect(arg))).join(' ')}\n`);

module.exports = { log: printer(1), error: printer(2) };
