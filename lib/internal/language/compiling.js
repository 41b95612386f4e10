// What has to happen around every compilation of a program's code, whichever loader asks for it.

const { compiling } = require('internal/engine_errors');

const compiler = internalBinding('compiler');
const { compile } = compiler;

compiler.compile = (source, options, realm) => {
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
