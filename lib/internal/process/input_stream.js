// Standard input when it is a pipe or a terminal.

const { nextTick } = require('internal/loop/callbacks');
const { systemError } = require('internal/net/errors');
const { Socket } = require('internal/net/socket');
const { StreamHandle } = require('internal/net/stream_handle');

const { openInput, setRawMode } = internalBinding('stdio');

class InputStream extends Socket {
  fd = 0;

  constructor() {
    super({ handle: new StreamHandle(openInput()), manualStart: true, writable: false, readableHighWaterMark: 0 });
    // A stream would go on filling its buffer, but a paused input must let the program end.
    this.on('pause', () => nextTick(() => this.#stopReading()));
  }

  _read() {
    if (this._handle?.id === 0) this.destroy(systemError('read', 'ENOTCONN', -107));
    else super._read();
  }

  #stopReading() {
    if (this.readableFlowing || !this._handle?.reading) return;
    this._handle.readStop();
    this._readableState.reading = false;
  }
}

class ReadStream extends InputStream {
  isTTY = true;
  isRaw = false;

  /** @param {number} fd */
  constructor(fd) {
    require('internal/process/terminal').validateTerminal(fd, [0]);
    super();
  }

  /** @param {unknown} mode */
  setRawMode(mode) {
    if (this._handle) setRawMode(this._handle.id, Boolean(mode));
    this.isRaw = Boolean(mode);
    return this;
  }
}

module.exports = { InputStream, ReadStream };
