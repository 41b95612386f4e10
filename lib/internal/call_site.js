const { isLoaded } = require('internal/bootstrap/loaders');

/** One frame of a stack, with the methods that V8 gives `Error.prepareStackTrace`. */
class CallSite {
  #fields;

  /** @param {string} frame as the `captureFrames` op writes it */
  constructor(frame) {
    const [typeName, functionName, file, line, column, kind, promiseIndex] = frame.split('\x02');
    this.#fields = {
      typeName,
      functionName,
      file,
      line: +line,
      column: +column,
      isConstructor: kind === 'new',
      isAsync: kind === 'async',
      promiseIndex: promiseIndex ? +promiseIndex : null,
    };
  }

  getTypeName() {
    return this.#fields.typeName || null;
  }
  getFunctionName() {
    return this.#fields.functionName || null;
  }
  getMethodName() {
    return (this.#fields.typeName && this.#fields.functionName) || null;
  }
  getFileName() {
    return this.#fields.file || undefined;
  }
  getScriptNameOrSourceURL() {
    return this.#fields.file || null;
  }
  getLineNumber() {
    return this.#fields.line || null;
  }
  getColumnNumber() {
    return this.#fields.column || null;
  }
  isConstructor() {
    return this.#fields.isConstructor;
  }
  isAsync() {
    return this.#fields.isAsync;
  }
  isToplevel() {
    return this.#fields.typeName === '' && !this.#fields.isConstructor;
  }
  isEval() {
    return this.#fields.file === '<input>';
  }
  getEvalOrigin() {
    return this.isEval() ? 'eval' : undefined;
  }

  // V8 gives these same answers for strict-mode frames. Ours never keep their function or receiver.
  getThis() {
    return undefined;
  }
  getFunction() {
    return undefined;
  }
  isNative() {
    return false;
  }
  isPromiseAll() {
    return this.#fields.promiseIndex !== null;
  }
  getPromiseIndex() {
    return this.#fields.promiseIndex;
  }

  toString() {
    return this.isAsync() ? `async ${this.#describe()}` : this.#describe();
  }

  #describe() {
    if (this.isPromiseAll()) return `Promise.all (index ${this.getPromiseIndex()})`;
    const { typeName, functionName, file, line, column, isConstructor } = this.#fields;
    const place = file === '' ? '<anonymous>' : `${this.isEval() ? '<anonymous>' : file}:${line}:${column}`;
    if (isConstructor) return `new ${functionName || '<anonymous>'} (${place})`;
    if (typeName === '' || /^[gs]et /.test(functionName))
      return functionName === '' ? place : `${functionName} (${place})`;
    return `${typeName}.${functionName || '<anonymous>'} (${place})`;
  }
}

/** @param {string} frames */
const parseFrames = (frames) => (frames === '' ? [] : frames.split('\x03').map((frame) => new CallSite(frame)));

/** @param {Failure} error */
function headerOf(error) {
  try {
    return require('internal/errors').isCodedError(error)
      ? `${error.name} [${error.code}]: ${error.message}`
      : Error.prototype.toString.call(error);
  } catch {
    return '<error>';
  }
}

/** Where a frame is: in the original source, if that is wanted and source maps are on. @param {CallSite} site */
function placeOf(site, wantsOriginal = true) {
  const place = {
    file: site.getFileName() ?? '',
    line: site.getLineNumber() ?? 0,
    column: site.getColumnNumber() ?? 0,
  };
  if (!wantsOriginal || !isLoaded('internal/source_map/cache')) return place;
  return require('internal/source_map/cache').originalPosition(place.file, place.line, place.column) ?? place;
}

/** @param {CallSite} site */
function describeFrame(site) {
  const text = site.toString();
  if (!isLoaded('internal/source_map/cache')) return text;
  const [generated, original] = [placeOf(site, false), placeOf(site)].map(
    ({ file, line, column }) => `${file}:${line}:${column}`,
  );
  return text.replace(generated, () => original);
}

/** @param {object} error @param {CallSite[]} sites */
const stackText = (error, sites) =>
  [headerOf(/** @type {Failure} */ (error)), ...sites.map(describeFrame)].join('\n    at ');

let isPreparing = false;

/**
 * @param {object} error
 * @param {string} frames
 */
function formatStack(error, frames) {
  const sites = parseFrames(frames);
  const prepare = /** @type {ErrorConstructor & Fields} */ (Error).prepareStackTrace;
  if (typeof prepare !== 'function' || isPreparing) return stackText(error, sites);
  isPreparing = true;
  try {
    return prepare.call(Error, error, sites);
  } finally {
    isPreparing = false;
  }
}

module.exports = { formatStack, parseFrames, placeOf, stackText };
