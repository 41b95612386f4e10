// Acts on the command line's flags before the program runs. A sandbox has none, and never loads this.

const { getFlag } = require('internal/process/start');

/** Flags that Node shows as members of `process`. */
const SWITCHES = [
  ['no-warnings', 'noProcessWarnings'],
  ['trace-warnings', 'traceProcessWarnings'],
  ['no-deprecation', 'noDeprecation'],
  ['throw-deprecation', 'throwDeprecation'],
  ['trace-deprecation', 'traceDeprecation'],
];

function applyFlags() {
  for (const [flag, member] of SWITCHES) if (getFlag(flag)) process[member] = true;
  if (getFlag('eval') !== undefined) process._eval = getFlag('eval');
  if (getFlag('title') !== undefined) process.title = /** @type {string} */ (getFlag('title'));
  if (getFlag('stack-trace-limit') !== undefined)
    /** @type {ErrorConstructor & Fields} */ (Error).stackTraceLimit = +(
      /** @type {string} */ (getFlag('stack-trace-limit'))
    );
  if (getFlag('expose-gc')) {
    const { collectGarbage } = internalBinding('engine');
    Object.assign(globalThis, { gc: () => collectGarbage() });
  }
  if (getFlag('watch-variables')) require('internal/trace/variables').watchVariables();
  if (getFlag('channel')) require('internal/child_process/parent').connectToParent();
  if (getFlag('env-file') || getFlag('env-file-if-exists')) require('internal/process/env_file').loadFromFlags();
  if (getFlag('coverage')) require('internal/inspector/coverage_files').startCoverage();
  if (['inspect', 'inspect-brk', 'inspect-wait'].some(getFlag)) require('internal/inspector/port').openFromFlags();
}

module.exports = { applyFlags };
