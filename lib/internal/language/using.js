// The engine cannot parse `using` declarations, so the host rewrites the code in which it stumbles on one.

const { compiling, LINE_END, syntaxLocations } = require('internal/engine_errors');

/** A global `let`, which unlike a property of `globalThis` shows in no listing. */
const OPEN_SCOPE = '$openUsingScope';

/** The realms that have it. @type {WeakSet<object>} */
const readyRealms = new WeakSet();
let serial = 0;

/** @typedef {ReturnType<typeof internalBinding<'compiler'>>['compile']} Compile */
/**
 * @typedef {{ filename: string, kind?: 'async' | 'function' | 'module' | 'script', lineOffset?: number,
 *   columnOffset?: number, isFile?: boolean, isSnippet?: boolean }} CompileOptions
 */

/** @param {Compile} compile @param {unknown} realm */
function prepareRealm(compile, realm) {
  if (readyRealms.has(realm ?? Object)) return;
  const { UsingScope } = require('internal/language/disposal');
  const code = compile(`let ${OPEN_SCOPE}; (open) => { ${OPEN_SCOPE} = open; }`, { filename: '' }, realm);
  internalBinding('compiler').evaluate(code, realm)(() => new UsingScope());
  readyRealms.add(realm ?? Object);
}

/**
 * @param {Failure} error from compiling the source as it is. Thrown again if `using` was not the cause
 * @param {Compile} compile
 * @param {string} source
 * @param {CompileOptions} options
 * @param {unknown} realm
 */
function compileWithUsing(error, compile, source, options, realm) {
  const { filename: file, kind = 'script', lineOffset = 0, columnOffset = 0 } = options;
  const failedLine = (syntaxLocations.get(error)?.line ?? lineOffset) - lineOffset;
  if (!/\busing\b/.test(source.split(LINE_END, failedLine).at(-1) ?? '')) throw error;
  // Only scripts need names of their own, and the compile cache needs a file to come out the same each time.
  const settings = { kind, serial: options.isFile ? 0 : ++serial };
  const { code, problem } = internalBinding('syntax').lowerUsing(source, settings);
  if (problem) {
    const { message, line, column } = problem;
    error.stack = error.stack?.replace(error.message, () => message);
    error.message = message;
    syntaxLocations.set(error, { file, line: line + lineOffset, column: line === 1 ? column + columnOffset : column });
  }
  if (code === undefined) throw error;
  prepareRealm(compile, realm);
  compiling.source = code;
  return compile(code, options, realm);
}

module.exports = { compileWithUsing };
