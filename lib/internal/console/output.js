// Where a console writes, and what it remembers between calls.

const { isLoaded } = require('internal/bootstrap/loaders');
const stdio = require('internal/process/stdio');
const { formatValues } = require('internal/util/format');

const { write } = internalBinding('stdio');

/** The descriptor that each level of logging goes to. */
const LEVELS = /** @type {const} */ ({ log: 1, info: 1, debug: 1, warn: 2, error: 2 });
const COLORS = { colors: true };
const ignore = () => {};

/** @type {WeakMap<object, Output>} */
const outputOf = new WeakMap();

/** @param {1 | 2} fd */
const standardStream = (fd) => (fd === 1 ? process.stdout : process.stderr);

/** Looks at the stream only if the program has, as making one is slow. @param {1 | 2} fd */
const hasColors = (fd) =>
  stdio.isMaterialised(fd)
    ? require('internal/util/should_colorize').shouldColorize(standardStream(fd))
    : stdio.hasColors(fd);

/** A stream takes one tick for a run of writes that have the same callback. @type {WeakMap<object, (error: unknown) => void>} */
const afterWrites = new WeakMap();

/** A stream reports a failed write with an event, which ends the program if nothing listens. @param {Stream} stream @param {string} text */
function writeQuietly(stream, text) {
  if (!afterWrites.has(stream)) {
    afterWrites.set(stream, (error) => {
      if (error && !stream._writableState?.errorEmitted && stream.listenerCount('error') === 0)
        stream.once('error', ignore);
    });
  }
  try {
    stream.once('error', ignore);
    stream.write(text, afterWrites.get(stream));
  } finally {
    stream.removeListener('error', ignore);
  }
}

class Output {
  /** By descriptor. One that is absent is the process's own. @type {(Stream & { isTTY?: boolean } | undefined)[]} */
  streams = [];
  ignoresErrors = true;
  /** @type {boolean | 'auto'} */
  colorMode = 'auto';
  /** An object, or a Map of them by stream. @type {unknown} */
  inspectOptions;
  indentStep = 2;
  indent = '';
  /** @type {Map<string, number>} */
  counts = new Map();
  /** @type {Map<string, bigint>} */
  times = new Map();

  /** A timer from before a snapshot was read from another clock. */
  restart() {
    this.times.clear();
  }

  /** Gives a console the hidden properties that programs read and replace. @param {object} console */
  expose(console) {
    /** @param {1 | 2} fd */
    const streamProperty = (fd) => ({
      get: () => this.streamOf(fd),
      set: (/** @type {Stream} */ stream) => {
        this.streams[fd] = stream;
      },
      configurable: true,
    });
    outputOf.set(console, this);
    Object.defineProperties(console, {
      _stdout: streamProperty(1),
      _stderr: streamProperty(2),
      _times: { value: this.times, writable: true, configurable: true },
      _ignoreErrors: { value: this.ignoresErrors, writable: true, configurable: true },
      [Symbol.toStringTag]: { value: 'console', configurable: true },
    });
  }

  /** @param {1 | 2} fd */
  streamOf(fd) {
    return this.streams[fd] ?? standardStream(fd);
  }

  /** @param {1 | 2} fd @returns {Fields | undefined} */
  optionsFor(fd) {
    const stream = this.streams[fd];
    let colors = this.colorMode;
    if (colors === 'auto')
      colors = stream === undefined ? hasColors(fd) : require('internal/util/should_colorize').shouldColorize(stream);
    const given = this.inspectOptions instanceof Map ? this.inspectOptions.get(stream) : this.inspectOptions;
    if (given !== undefined) return { ...given, colors: given.colors ?? colors };
    return colors ? COLORS : undefined;
  }

  /** @param {1 | 2} fd @param {unknown[]} values */
  format(fd, values) {
    const first = values[0];
    return values.length === 1 && typeof first === 'string' ? first : formatValues(this.optionsFor(fd), values);
  }

  /** @param {1 | 2} fd @param {string} level @param {unknown[]} values */
  log(fd, level, values) {
    if (isLoaded('diagnostics_channel')) require('diagnostics_channel').channel(`console.${level}`).publish(values);
    this.writeLine(fd, this.format(fd, values));
  }

  /** @param {1 | 2} fd @param {string} line */
  writeLine(fd, line) {
    const { indent } = this;
    const text = indent === '' ? `${line}\n` : `${indent}${line.replaceAll('\n', `\n${indent}`)}\n`;
    if (!this.ignoresErrors) return void this.streamOf(fd).write(text);
    try {
      if (this.streams[fd] === undefined && stdio.canSkipStream(fd)) write(fd, text);
      else writeQuietly(this.streamOf(fd), text);
    } catch (error) {
      if (error instanceof RangeError && error.message === 'Maximum call stack size exceeded') throw error;
    }
  }
}

module.exports = { LEVELS, Output, hasColors, outputOf };
