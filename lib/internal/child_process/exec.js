// `exec` and `execFile`: a child whose output is collected for one callback.

const { Buffer } = require('buffer');
const { DEFAULT_MAX_BUFFER, execFileArguments, limitsFrom, shellOptions } = require('internal/child_process/arguments');
const { spawn } = require('internal/child_process/spawn');
const { codedError } = require('internal/errors');
const { errnoError } = require('internal/process/signals');
const { clearTimeout, setTimeout } = require('internal/loop/timers');

/**
 * @param {Stream | null | undefined} stream
 * @param {string | undefined} encoding
 * @param {number} maxBytes
 * @param {() => void} onOverflow
 * @returns {() => unknown} what has come so far
 */
function collect(stream, encoding, maxBytes, onOverflow) {
  /** @type {unknown[]} */
  const chunks = [];
  let room = maxBytes;
  if (encoding !== undefined) stream?.setEncoding(encoding);
  stream?.on('data', (/** @type {string | Uint8Array} */ chunk) => {
    const size = Buffer.byteLength(chunk, stream.readableEncoding);
    chunks.push(size > room ? chunk.slice(0, Math.max(room, 0)) : chunk);
    room -= size;
    if (room < 0) onOverflow();
  });
  return () => (encoding !== undefined || stream?.readableEncoding ? chunks.join('') : Buffer.concat(chunks));
}

/** @param {unknown} givenFile @param {...unknown} rest */
function execFile(givenFile, ...rest) {
  const { file, args, options: given, callback } = execFileArguments(givenFile, rest);
  /** @type {Fields & { encoding: string, maxBuffer: number }} */
  const options = { __proto__: null, encoding: 'utf8', maxBuffer: DEFAULT_MAX_BUFFER, ...given };
  const { timeout, maxBuffer, killSignal } = limitsFrom(options);
  const encoding = Buffer.isEncoding(options.encoding) ? options.encoding : undefined;
  const { argv0, cwd, env, gid, shell, signal, uid, windowsHide, windowsVerbatimArguments } = options;
  const child = spawn(file, args, { argv0, cwd, env, gid, shell, signal, uid, windowsHide, windowsVerbatimArguments });

  /** @type {Error | undefined} */
  let failure;
  let isKilled = false;
  let isDone = false;

  function closePipes() {
    child.stdout?.destroy();
    child.stderr?.destroy();
  }

  function kill() {
    closePipes();
    isKilled = true;
    child.kill(killSignal);
  }

  const timer = timeout > 0 ? setTimeout(kill, timeout) : undefined;
  const [stdout, stderr] = /** @type {const} */ (['stdout', 'stderr']).map((name) =>
    collect(child[name], encoding, maxBuffer, () => {
      failure ??= codedError(RangeError, 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER', `${name} maxBuffer length exceeded`);
      kill();
    }),
  );

  /** @param {number | null} [code] @param {string | null} [exitSignal] */
  function finish(code, exitSignal) {
    if (isDone) return;
    isDone = true;
    clearTimeout(timer);
    if (!callback) return;
    if (failure === undefined && code === 0 && exitSignal === null) return callback(null, stdout(), stderr());
    const cmd = [file, ...args].join(' ');
    failure ??= Object.assign(new Error(`Command failed: ${cmd}\n${stderr()}`), {
      code: code && code < 0 ? errnoError(code, 'spawn').code : code,
      killed: child.killed || isKilled,
      signal: exitSignal,
    });
    callback(Object.assign(failure, { cmd }), stdout(), stderr());
  }

  child.on('close', finish).on('error', (/** @type {Error} */ error) => {
    failure = error;
    closePipes();
    finish();
  });
  return child;
}

/** @param {unknown} command @param {Options | Callback} [options] @param {unknown} [callback] */
function exec(command, options, callback) {
  if (typeof options === 'function') return exec(command, undefined, options);
  return execFile(command, shellOptions(command, options), callback);
}

for (const start of [exec, execFile]) {
  /** @param {...unknown} args */
  const promised = (...args) => {
    const { promise, resolve, reject } = Promise.withResolvers();
    /** @param {unknown} error @param {unknown} stdout @param {unknown} stderr */
    const settle = (error, stdout, stderr) =>
      error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr });
    return Object.assign(promise, { child: Reflect.apply(start, undefined, [...args, settle]) });
  };
  Object.defineProperty(promised, 'name', { value: start.name });
  Object.defineProperty(start, Symbol.for('nodejs.util.promisify.custom'), { value: promised });
}

module.exports = { exec, execFile };
