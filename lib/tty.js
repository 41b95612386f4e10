const { defineLazy } = require('internal/lazy');
const { isTerminal } = require('internal/process/stdio');

/** @param {number} fd */
const isatty = (fd) => isTerminal(fd);

module.exports = { isatty };

// Most programs come here for `isatty` alone, which should not cost them the streams.
defineLazy(module.exports, 'ReadStream', () => require('internal/process/input_stream').ReadStream);
defineLazy(module.exports, 'WriteStream', () => require('internal/process/terminal').WriteStream);
