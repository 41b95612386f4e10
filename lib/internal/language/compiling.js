// What has to happen around every compilation of a program's code, whichever loader asks for it.

const { compiling } = require('internal/engine_errors');

const compiler = internalBinding('compiler');
const { compile } = compiler;

/** @typedef {import('internal/language/using').CompileOptions} CompileOptions */

/** @param {(source: string, options: CompileOptions, realm: unknown) => unknown} attempt @returns {typeof compile} */
const compilingWith = (attempt) => (source, options, realm) => {
  compiling.source = source;
  try {
    return attempt(source, /** @type {CompileOptions} */ (options), realm);
  } catch (error) {
    if (!source.includes('using')) throw error;
    return require('internal/language/using').compileWithUsing(
      /** @type {Failure} */ (error),
      compile,
      source,
      /** @type {CompileOptions} */ (options),
      realm,
    );
  } finally {
    compiling.source = undefined;
  }
};

compiler.compile = compilingWith(compile);

/** Of the options it takes only `filename`, `isSnippet`, and the kinds `script` and `async`. */
const compileSnippet = compilingWith((source, { filename, kind, isSnippet }) =>
  compiler.compileSnippet(source, filename, kind === 'async', /** @type {boolean} */ (isSnippet)),
);

module.exports = { compileSnippet };
