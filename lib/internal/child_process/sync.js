// The forms that wait for the child to end.

const { Buffer } = require('buffer');
const {
  DEFAULT_MAX_BUFFER,
  commandFrom,
  execFileArguments,
  hostCommand,
  limitsFrom,
  shellOptions,
} = require('internal/child_process/arguments');
const { slotsFrom } = require('internal/child_process/slots');
const { codedError, invalidArgType } = require('internal/errors');
const { errnoError } = require('internal/process/signals');

/** @typedef {{ length: number, toString(encoding: string): string } | null} Output */

/** @param {unknown} input @param {string | undefined} encoding */
function inputBytes(input, encoding) {
  if (input === undefined || input === null) return undefined;
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (typeof input === 'string') return Buffer.from(input, encoding);
  throw invalidArgType('options.stdio[0]', ['Buffer', 'TypedArray', 'DataView', 'string'], input);
}

/** @param {unknown} file @param {unknown} [args] @param {unknown} [options] */
function spawnSync(file, args, options) {
  const command = commandFrom(file, args, options);
  const limits = limitsFrom({ maxBuffer: DEFAULT_MAX_BUFFER, ...command });
  const slots = slotsFrom(command.stdio);
  if (slots.includes('ipc')) throw codedError(Error, 'ERR_IPC_SYNC_FORK', 'IPC cannot be used with synchronous forks');
  const encoding = command.encoding === 'buffer' ? undefined : command.encoding || undefined;
  const input = inputBytes(command.input, encoding);
  if (input) slots[0] = 'pipe';

  const {
    errno,
    status,
    signal,
    pid,
    output: raw,
  } = internalBinding('children').spawnSync(hostCommand(command, slots), { ...limits, input });
  const output =
    raw?.map((/** @type {Output} */ bytes) => (bytes && encoding ? bytes.toString(encoding) : bytes)) ?? null;
  const failure = errno && {
    error: Object.assign(errnoError(errno, `spawnSync ${command.file}`), {
      path: command.file,
      spawnargs: /** @type {unknown[]} */ (command.args).slice(1),
    }),
  };
  return { ...(failure || {}), status, signal, output, pid, stdout: output?.[1] ?? null, stderr: output?.[2] ?? null };
}

/** @param {string} line what to call the command in an error @param {Fields} options @param {ReturnType<typeof spawnSync>} result */
function outputOf(line, options, result) {
  if (!options.stdio && /** @type {number} */ (result.stderr?.length) > 0) process.stderr.write(result.stderr);
  if (!result.error && result.status === 0) return result.stdout;
  const detail = /** @type {number} */ (result.stderr?.length) > 0 ? `\n${result.stderr}` : '';
  throw Object.assign(result.error ?? new Error(`Command failed: ${line}${detail}`), result);
}

/** @param {unknown} givenFile @param {unknown} [givenArgs] @param {unknown} [givenOptions] */
function execFileSync(givenFile, givenArgs, givenOptions) {
  const { file, args, options } = execFileArguments(givenFile, [givenArgs, givenOptions]);
  const result = spawnSync(file, args, options);
  return outputOf([options.argv0 || file, ...args].join(' '), options, result);
}

/** @param {unknown} command @param {Options} [given] */
function execSync(command, given) {
  const options = shellOptions(command, given);
  return outputOf(/** @type {string} */ (command), options, spawnSync(command, options));
}

module.exports = { execFileSync, execSync, spawnSync };
