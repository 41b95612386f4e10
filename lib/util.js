const { invalidArgType, unsupported } = require('internal/errors');
const { defineLazy } = require('internal/lazy');
const { debuglog } = require('internal/util/debuglog');
const { deprecate } = require('internal/util/deprecate');
const { format, formatWithOptions } = require('internal/util/format');
const { promisify } = require('internal/util/promisify');

/** @param {Function} ctor @param {Function} superCtor */
function inherits(ctor, superCtor) {
  if (ctor === undefined || ctor === null) throw invalidArgType('ctor', 'Function', ctor);
  if (superCtor === undefined || superCtor === null) throw invalidArgType('superCtor', 'Function', superCtor);
  if (superCtor.prototype === undefined) throw invalidArgType('superCtor.prototype', 'Object', undefined);
  Object.defineProperty(ctor, 'super_', { value: superCtor, writable: true, configurable: true });
  Object.setPrototypeOf(ctor.prototype, superCtor.prototype);
}

/** @param {Fields} target @param {Options} source */
function extend(target, source) {
  if (typeof source === 'object' && source !== null) for (const key of Object.keys(source)) target[key] = source[key];
  return target;
}

module.exports = {
  _extend: deprecate(extend, 'The `util._extend` API is deprecated. Please use Object.assign() instead.', 'DEP0060'),
  debug: debuglog,
  debuglog,
  deprecate,
  format,
  formatWithOptions,
  inherits,
  isArray: deprecate(
    Array.isArray,
    'The `util.isArray` API is deprecated. Please use `Array.isArray()` instead.',
    'DEP0044',
  ),
  promisify,
  setTraceSigInt() {
    throw unsupported('util.setTraceSigInt()');
  },
  toUSVString: (/** @type {unknown} */ input) => `${input}`.toWellFormed(),
};

/** The rest loads on first use. Each module exports its members by these names. */
const LAZY_MEMBERS = {
  'internal/abort_controller': ['transferableAbortController', 'transferableAbortSignal'],
  'internal/encoding': ['TextDecoder', 'TextEncoder'],
  'internal/util/aborted': ['aborted'],
  'internal/util/call_sites': ['getCallSites'],
  'internal/util/callbackify': ['callbackify'],
  'internal/util/deep_equal': ['isDeepStrictEqual'],
  'internal/util/diff': ['diff'],
  'internal/util/inspect': ['inspect'],
  'internal/util/mime': ['MIMEParams', 'MIMEType'],
  'internal/util/parse_args': ['parseArgs'],
  'internal/util/parse_env': ['parseEnv'],
  'internal/util/string_width': ['stripVTControlCharacters'],
  'internal/util/style_text': ['styleText'],
  'internal/util/system_errors': [
    '_errnoException',
    '_exceptionWithHostPort',
    'convertProcessSignalToExitCode',
    'getSystemErrorMap',
    'getSystemErrorMessage',
    'getSystemErrorName',
  ],
};

for (const [id, names] of Object.entries(LAZY_MEMBERS)) {
  for (const name of names) defineLazy(module.exports, name, () => require(id)[name]);
}
defineLazy(module.exports, 'types', () => require('util/types'));
