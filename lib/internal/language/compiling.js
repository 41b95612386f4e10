// What has to happen around every compilation of a program's code, whichever loader asks for it.

const { compiling } = require('internal/engine_errors');

const compiler = internalBinding('compiler');
const { compile, evaluate } = compiler;
const { mentionsLegacyMatch } = internalBinding('language');

compiler.compile = (source, options, realm) => {
  // Keeping `RegExp.$1` slows every match, so a realm does it only once it has code that mentions it.
  if (mentionsLegacyMatch(source)) {
    const sample = evaluate(compile('/./', { filename: '' }, realm), realm);
    require('internal/language/legacy_match').trackMatches(sample.constructor);
  }
  compiling.source = source;
  try {
    return compile(source, options, realm);
  } catch (error) {
    if (!source.includes('using')) throw error;
    return require('internal/language/using').compileWithUsing(error, compile, source, options, realm);
  } finally {
    compiling.source = undefined;
  }
};
