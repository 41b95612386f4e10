// `process.stdout` and `process.stderr`. Until a program asks for one, the console writes without loading streams.

const { onStart } = require('internal/process/start');

const binding = internalBinding('stdio');

/** @typedef {InstanceType<typeof import('internal/process/output_stream').OutputStream>} OutputStream */

/** By descriptor. @type {OutputStream[]} */
const streams = [];
/** @type {boolean[]} */
let colors = [];

onStart(() => {
  colors = [];
});

/** @param {number} fd */
const isTerminal = (fd) => (fd === 0 || fd === 1 || fd === 2) && binding.kind(fd) === 'terminal';

/** Whether the program has had the stream of `fd` in its hands, and so may have changed it. @param {number} fd */
const isMaterialised = (fd) => streams[fd] !== undefined;

/** @type {(stream: OutputStream) => boolean} */
let isUntouched;

/** Whether writing text to the descriptor does all that writing to `process`'s stream would. @param {1 | 2} fd */
function canSkipStream(fd) {
  const stream = streams[fd];
  if (stream === undefined) return true;
  isUntouched ??= require('internal/process/output_stream').isUntouched;
  return stream === (fd === 1 ? process.stdout : process.stderr) && isUntouched(stream);
}

/** Whether the console should colour what it writes to `fd`. @param {number} fd */
function hasColors(fd) {
  colors[fd] ??=
    (isTerminal(fd) || process.env.FORCE_COLOR !== undefined) && require('internal/process/colors').getColorDepth() > 2;
  return colors[fd];
}

/** @param {1 | 2} fd */
function outputStream(fd) {
  if (streams[fd] !== undefined) return streams[fd];
  if (!isTerminal(fd)) streams[fd] = new (require('internal/process/output_stream').OutputStream)(fd);
  else {
    streams[fd] = new (require('internal/process/terminal').WriteStream)(fd);
    process.on('SIGWINCH', () =>
      /** @type {InstanceType<typeof import('internal/process/terminal').WriteStream>} */ (streams[fd])._refreshSize(),
    );
  }
  return streams[fd];
}

/** Writes to standard error as the console does: through a stream that may be patched, and whatever its state.
 * @param {string} text */
function writeDiagnostic(text) {
  try {
    if (isMaterialised(2)) process.stderr.write(text);
    else binding.write(2, text);
  } catch {
    // With standard error closed, there is nowhere left to say so.
  }
}

module.exports = {
  canSkipStream,
  hasColors,
  isMaterialised,
  isTerminal,
  writeDiagnostic,
  openStdin: () => process.stdin.resume(),
  get stdout() {
    return outputStream(1);
  },
  get stderr() {
    return outputStream(2);
  },
};
