const { invalidArgType } = require('internal/errors');
const { validateArray, validateObject, validateString, validateStringArray } = require('internal/validators');
const { annotate, describeCache, readOrigin } = require('internal/vm/compile');

const { compile, evaluate } = internalBinding('compiler');

const IDENTIFIER = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;

/** @param {string} code @param {string[]} [params] @param {Fields} [options] @returns {Function} */
function compileFunction(code, params = [], options = {}) {
  validateString(code, 'code');
  validateStringArray(params, 'params');
  validateObject(options, 'options');
  const origin = readOrigin(options, '');
  const { parsingContext, contextExtensions = [] } = options;
  const context = parsingContext === undefined ? undefined : require('internal/vm/context').findContext(parsingContext);
  if (parsingContext !== undefined && !context)
    throw invalidArgType('options.parsingContext', 'Context', parsingContext);
  validateArray(contextExtensions, 'options.contextExtensions');
  for (let index = 0; index < contextExtensions.length; index++) {
    validateObject(contextExtensions[index], `options.contextExtensions[${index}]`, { nullable: true });
  }
  if (!params.every((name) => IDENTIFIER.test(name))) throw new SyntaxError('Arg string terminates parameters early');

  // The body starts on a line of its own, where the engine's column offset does not reach.
  const text = `function (${params.join(', ')}) {\n${' '.repeat(Math.max(0, origin.columnOffset))}${code.replace(/^#!/, '//')}\n}`;
  const scopes = contextExtensions
    .map((/** @type {unknown} */ _, /** @type {number} */ index) => `with (this[${index}]) `)
    .join('');
  const placed = { ...origin, lineOffset: origin.lineOffset - 1, columnOffset: 0 };
  let made;
  try {
    made = compile(
      `(${text})`,
      { ...placed, kind: 'function', isFile: !context && require('internal/path/native').isAbsolute(origin.filename) },
      context?.realm,
    );
    if (scopes !== '') made = compile(`(function () { ${scopes}return (${text}); })`, placed, context?.realm);
  } catch (error) {
    throw annotate(error, code, origin);
  }
  const value = evaluate(made, context?.realm);
  const compiled = scopes === '' ? value : Reflect.apply(value, contextExtensions, []);
  describeCache(compiled, code, options);
  return compiled;
}

module.exports = { compileFunction };
