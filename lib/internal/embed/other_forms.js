// Code for `run` and `eval` that is not a plain script: a function body or an ES module.

const { syntaxLocations } = require('internal/engine_errors');

const { compile, evaluate, forgetModule } = internalBinding('compiler');

const BODY_OPENING = '(async function () {';

/** Makes the last statement of a function body return its value, if it has one. @param {string} body */
function returningLastValue(body) {
  /** @type {any} */
  const program = require('vendor/acorn').parse(`${BODY_OPENING}${body}\n})`, { ecmaVersion: 'latest' });
  const last = program.body[0].expression?.body?.body?.at(-1);
  if (last?.type !== 'ExpressionStatement') return body;
  const start = last.start - BODY_OPENING.length;
  return `${body.slice(0, start)};return ${body.slice(start)}`;
}

/** Code with a top-level `return`. @param {string} source @param {string} filename */
function compileBody(source, filename) {
  /** @param {string} body */
  const wrap = (body) => compile(`${BODY_OPENING}${body}\n})`, { filename, columnOffset: -BODY_OPENING.length });
  const body = source.replace(/^#!/, '//');
  let code = wrap(body);
  // Parsing it again is slow, and needless when it already ends in a `return`.
  if (!/(^|[\n;}])\s*return\b[^\n;]*;?\s*$/.test(body)) code = wrap(returningLastValue(body));
  return () => evaluate(code).call(globalThis);
}

/** @param {string} source @param {string} filename */
function compileModule(source, filename) {
  const url = require('internal/modules/urls').toUrl(require('path').resolve(filename));
  const record = require('internal/modules/esm/records').sourceRecord(url, source);
  return async () => {
    const { namespace } = await require('internal/modules/esm/loader').run(() => record);
    // A sandbox may evaluate any number of these, and the engine would keep them all.
    if (!/\bmeta\b/.test(source)) forgetModule(record.code);
    return namespace.default;
  };
}

/** `await` may be only a name. @param {string} source @param {string} filename */
function compilePlain(source, filename) {
  const code = compile(source, { filename });
  return () => evaluate(code);
}

/** @param {any} error */
function distanceOf(error) {
  const { line = 0, column = 0 } = syntaxLocations.get(error) ?? {};
  return line * 2 ** 24 + column;
}

/**
 * If no reading works, the error of the one that got furthest is the one that the author needs.
 * @param {string} source
 * @param {string} filename
 * @param {unknown} scriptError
 */
function evaluateOtherForm(source, filename, scriptError) {
  if (!(scriptError instanceof SyntaxError)) throw scriptError;
  let furthest = scriptError;
  const forms = [
    /\breturn\b/.test(source) && compileBody,
    /\b(import|export)\b/.test(source) && compileModule,
    /\bawait\b/.test(source) && compilePlain,
  ];
  for (const compileForm of forms) {
    if (!compileForm) continue;
    let run;
    try {
      run = compileForm(source, filename);
    } catch (error) {
      if (distanceOf(error) > distanceOf(furthest)) furthest = /** @type {SyntaxError} */ (error);
    }
    if (run) return run();
  }
  throw furthest;
}

/**
 * A module's exports. Those of CommonJS are all of `module.exports`, not just the names that a lexer can find.
 * @param {string} specifier
 */
async function importExports(specifier) {
  const { namespace } = await require('internal/modules/esm/loader').importModule(
    specifier,
    undefined,
    specifier.endsWith('.json') ? { type: 'json' } : undefined,
  );
  if (!('module.exports' in namespace)) return { ...namespace };
  const exported = namespace.default;
  const members = Object(exported) === exported ? Object.entries(exported) : [];
  const bind = (/** @type {unknown} */ member) => (typeof member === 'function' ? member.bind(exported) : member);
  return { default: exported, ...Object.fromEntries(members.map(([name, member]) => [name, bind(member)])) };
}

module.exports = { evaluateOtherForm, importExports };
