// A terminal that is written to: `tty.WriteStream`.

const { codedError } = require('internal/errors');
const { getColorDepth, hasColors } = require('internal/process/colors');
const { OutputStream } = require('internal/process/output_stream');
const { isTerminal } = require('internal/process/stdio');

const { terminalSize } = internalBinding('stdio');

/** @param {number} fd @param {number[]} choices the descriptors that can lead the right way */
function validateTerminal(fd, choices) {
  if (!Number.isInteger(fd) || fd < 0)
    throw codedError(RangeError, 'ERR_INVALID_FD', `"fd" must be a positive integer: ${fd}`);
  if (!choices.includes(fd) || !isTerminal(fd))
    throw codedError(Error, 'ERR_TTY_INIT_FAILED', `TTY initialization failed: ${fd} is not a standard terminal`);
}

/** @param {string} name @returns {(...args: unknown[]) => boolean} */
const fromReadline = (name) =>
  /** @this {unknown} */
  function (...args) {
    return Reflect.get(require('internal/readline/cursor'), name)(this, ...args);
  };

class WriteStream extends OutputStream {
  /** @param {1 | 2} fd */
  constructor(fd) {
    validateTerminal(fd, [1, 2]);
    super(fd);
    const [columns, rows] = terminalSize(fd);
    this.columns = columns;
    this.rows = rows;
  }

  getWindowSize() {
    return [this.columns, this.rows];
  }

  _refreshSize() {
    const [columns, rows] = terminalSize(this.fd);
    if (columns === this.columns && rows === this.rows) return;
    Object.assign(this, { columns, rows });
    this.emit('resize');
  }
}

Object.assign(WriteStream.prototype, { isTTY: true, getColorDepth, hasColors });
for (const name of ['cursorTo', 'moveCursor', 'clearLine', 'clearScreenDown'])
  Object.assign(WriteStream.prototype, { [name]: fromReadline(name) });

module.exports = { WriteStream, validateTerminal };
