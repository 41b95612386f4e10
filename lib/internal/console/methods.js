// The methods of a console beyond its logging levels. They print through its `log`, `warn` and `error`, which a
// program may have replaced.

/** @typedef {InstanceType<typeof import('./output').Output>} Output */
/** @typedef {(console: Record<'log' | 'warn' | 'error', Callback>, output: Output, args: unknown[]) => void} Method */

/** @param {number} milliseconds */
function formatDuration(milliseconds) {
  if (milliseconds < 1000) return `${Number(milliseconds.toFixed(3))}ms`;
  if (milliseconds < 60_000) return `${(milliseconds / 1000).toFixed(3)}s`;
  const seconds = ((milliseconds % 60_000) / 1000).toFixed(3).padStart(6, '0');
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 60) return `${minutes}:${seconds} (m:ss.mmm)`;
  return `${Math.floor(minutes / 60)}:${`${minutes % 60}`.padStart(2, '0')}:${seconds} (h:mm:ss.mmm)`;
}

/** @param {unknown[]} args */
const labelIn = ([label = 'default']) => `${label}`;

/** @param {Parameters<Method>[0]} console @param {Output} output @param {string} method @param {string} label @param {unknown[]} extra */
function logElapsed(console, { times }, method, label, extra) {
  const start = times.get(label);
  if (start === undefined) process.emitWarning(`No such label '${label}' for console.${method}()`);
  else console.log('%s: %s', label, formatDuration(Number(process.hrtime.bigint() - start) / 1e6), ...extra);
}

/** @type {Method} */
function group(console, output, args) {
  if (args.length > 0) console.log(...args);
  output.indent += ' '.repeat(output.indentStep);
}

/** @type {Record<string, Method>} */
const methods = {
  dir(_, output, args) {
    const options = { customInspect: false, ...output.optionsFor(1), .../** @type {Options} */ (args[1]) };
    output.writeLine(1, require('internal/util/inspect').inspect(args[0], options));
  },
  time(_, { times }, args) {
    const label = labelIn(args);
    if (times.has(label)) process.emitWarning(`Label '${label}' already exists for console.time()`);
    else times.set(label, process.hrtime.bigint());
  },
  timeEnd(console, output, args) {
    const label = labelIn(args);
    logElapsed(console, output, 'timeEnd', label, []);
    output.times.delete(label);
  },
  timeLog: (console, output, args) => logElapsed(console, output, 'timeLog', labelIn(args), args.slice(1)),
  trace(console, output, args) {
    const { captureFrames } = internalBinding('engine');
    const limit = Math.min(
      Math.max(0, /** @type {ErrorConstructor & { stackTraceLimit: number }} */ (Error).stackTraceLimit) || 0,
      0xffff,
    );
    // The first frame is that of the console's own method.
    const frames = captureFrames(Math.floor(limit) + 1, methods.trace, undefined).replace(/^[^\x03]*\x03?/, '');
    console.error(
      require('internal/call_site').formatStack({ name: 'Trace', message: output.format(2, args) }, frames),
    );
  },
  assert(console, _, args) {
    const [condition, ...values] = args;
    if (condition) return;
    if (typeof values[0] === 'string') console.warn(`Assertion failed: ${values[0]}`, ...values.slice(1));
    else console.warn('Assertion failed', ...values);
  },
  clear(_, output) {
    const stream = output.streamOf(1);
    if (stream.isTTY && process.env.TERM !== 'dumb') stream.write('\x1b[1;1H\x1b[0J');
  },
  count(console, { counts }, args) {
    const label = labelIn(args);
    counts.set(label, (counts.get(label) ?? 0) + 1);
    console.log(`${label}: ${counts.get(label)}`);
  },
  countReset(_, { counts }, args) {
    const label = labelIn(args);
    if (!counts.delete(label)) process.emitWarning(`Count for '${label}' does not exist`);
  },
  group,
  groupCollapsed: group,
  groupEnd(_, output) {
    output.indent = output.indent.slice(output.indentStep);
  },
  table(console, output, args) {
    const [data, columns] = args;
    if (columns !== undefined) void require('internal/validators').validateArray(columns, 'properties');
    const isTabular = typeof data === 'object' && data !== null;
    console.log(
      isTabular
        ? require('internal/console/table').drawTable(
            data,
            /** @type {string[] | undefined} */ (columns),
            output.optionsFor(1),
          )
        : data,
    );
  },
  dirxml: (_, output, args) => output.log(1, 'log', args),
};

module.exports = methods;
