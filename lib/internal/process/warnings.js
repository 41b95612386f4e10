const { invalidArgType } = require('internal/errors');
const { nextTick } = require('internal/loop/callbacks');
const { getFlag } = require('internal/process/start');
const { captureStackTrace } = require('internal/stack_trace');
const { validateString } = require('internal/validators');

/** Sorts out the several forms of `emitWarning`'s arguments. @param {unknown} type @param {unknown} code @param {unknown} ctor */
function optionsFrom(type, code, ctor) {
  if (typeof type === 'function') return { ctor: type };
  if (typeof type === 'object' && type !== null && !Array.isArray(type))
    return {
      type: /** @type {Fields} */ (type).type || undefined,
      code: /** @type {Fields} */ (type).code,
      ctor: /** @type {Fields} */ (type).ctor,
      detail: /** @type {Fields} */ (type).detail,
    };
  return typeof code === 'function' ? { type, ctor: code } : { type, code, ctor };
}

/** @param {unknown} warning @param {unknown} [typeOrOptions] @param {unknown} [warningCode] @param {Function} [above] */
function emitWarning(warning, typeOrOptions, warningCode, above) {
  const { type, code, ctor, detail } = optionsFrom(typeOrOptions, warningCode, above);
  if (type !== undefined) validateString(type, 'type');
  if (code !== undefined) validateString(code, 'code');
  let error = /** @type {Failure} */ (warning);
  if (typeof warning === 'string') {
    error = /** @type {Failure} */ (new Error(warning));
    error.name = type || 'Warning';
    if (code !== undefined) error.code = code;
    if (typeof detail === 'string') error.detail = detail;
    captureStackTrace(error, /** @type {Function | undefined} */ (ctor) ?? emitWarning);
  } else if (!(warning instanceof Error)) {
    throw invalidArgType('warning', ['Error', 'string'], warning);
  }
  const isDeprecation = error.name === 'DeprecationWarning';
  if (isDeprecation && process.noDeprecation) return;
  const throws = isDeprecation && process.throwDeprecation;
  nextTick(() => {
    if (throws) throw error;
    process.emit('warning', error);
  });
}

let hasHinted = false;

/** @param {Fields} warning */
function describe(warning) {
  const isDeprecation = warning.name === 'DeprecationWarning';
  const traces = process.traceProcessWarnings || (isDeprecation && process.traceDeprecation);
  const summary = typeof warning.toString === 'function' ? `${warning}` : Error.prototype.toString.call(warning);
  const lines = [
    `(node:${process.pid}) ${warning.code ? `[${warning.code}] ` : ''}${(traces && warning.stack) || summary}`,
  ];
  if (typeof warning.detail === 'string') lines.push(warning.detail);
  if (!traces && !hasHinted && internalBinding('process').hasCommandLine()) {
    hasHinted = true;
    const flag = isDeprecation ? '--trace-deprecation' : '--trace-warnings';
    lines.push(`(Use \`minirt ${flag} ...\` to show where the warning was created)`);
  }
  return `${lines.join('\n')}\n`;
}

/** @param {string} text */
function wasRedirected(text) {
  const file = getFlag('redirect-warnings') ?? process.env.NODE_REDIRECT_WARNINGS;
  if (!file) return false;
  try {
    require('fs').appendFileSync(file, text);
    return true;
  } catch {
    // Standard error gets the warning instead.
    return false;
  }
}

/** The listener that `process` starts with. @param {unknown} warning */
function printWarning(warning) {
  if (!(warning instanceof Error) || getFlag('no-warnings') || process.env.NODE_NO_WARNINGS === '1') return;
  if (warning.name === 'DeprecationWarning' && process.noDeprecation) return;
  const disabled = getFlag('disable-warning') ?? [];
  if (disabled.includes(warning.name) || disabled.includes(/** @type {Error & { code: string }} */ (warning).code))
    return;
  const text = describe(/** @type {Failure} */ (warning));
  if (!wasRedirected(text)) require('internal/process/stdio').writeDiagnostic(text);
}

module.exports = { emitWarning, printWarning };
