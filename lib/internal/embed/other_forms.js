// Code for `run`, `eval` and cells that is not a plain script.

const { BRACE_AT_END, compileCode, evaluateLasting } = require('internal/embed/code');
const { syntaxLocations } = require('internal/engine_errors');

const { compile, evaluate, keepPrivate } = internalBinding('compiler');

/** @typedef {import('internal/embed/code').Purpose} Purpose */
/** @typedef {(source: string, filename: string, purpose: Purpose) => () => unknown} Form */

const STRICT_DIRECTIVE = /^(?:\s|\/\/.*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*(['"])use strict\1/;
const AFTER_STATEMENT = /(?:^|[\n;}])[ \t]*$/;

/** But for a cell, code with a top-level `return` keeps its declarations to itself, as a function's body does. @type {Form} */
function compileBody(source, filename) {
  const body = source.replace(/^#!/, '//');
  const opening = STRICT_DIRECTIVE.test(body) ? "'use strict';{" : '{';
  const options = /** @type {const} */ ({ filename, kind: 'async', isSnippet: true });
  let code;
  try {
    code = compile(`${opening}${body}\n}`, { ...options, columnOffset: -opening.length });
  } catch {
    // This has the error without our braces in it, or takes what only a top level allows.
    code = compile(source, options);
  }
  keepPrivate(code);
  return () => evaluate(code);
}

/** @type {Form} */
const compileModule = (source, filename, purpose) =>
  require('internal/embed/module_code').compileModule(source, filename, purpose);

/** `await` may be only a name. @type {Form} */
function compilePlain(source, filename, purpose) {
  const code = compile(source, { filename, isSnippet: purpose === 'cell' });
  return () => evaluateLasting(code, purpose, false);
}

/** @param {unknown} error */
function distanceOf(error) {
  const { line = 0, column = 0 } = syntaxLocations.get(Object(error)) ?? {};
  return line * 2 ** 24 + column;
}

/**
 * If no reading works, the error of the one that got furthest is the one that the author needs.
 * @param {string} source
 * @param {string} filename
 * @param {Purpose} purpose
 * @param {unknown} scriptError
 */
function compileOtherForm(source, filename, purpose, scriptError) {
  if (!(scriptError instanceof SyntaxError)) throw scriptError;
  let furthest = scriptError;
  const forms = [
    purpose !== 'cell' && /\breturn\b/.test(source) && compileBody,
    /\b(import|export)\b/.test(source) && compileModule,
    /\bawait\b/.test(source) && compilePlain,
  ];
  for (const compileForm of forms) {
    try {
      if (compileForm) return compileForm(source, filename, purpose);
    } catch (error) {
      if (distanceOf(error) > distanceOf(furthest)) furthest = /** @type {SyntaxError} */ (error);
    }
  }
  throw furthest;
}

/** Strings and comments are not told from code, since the parser has the last word. @param {string} source @param {number} end */
function openingBrace(source, end) {
  const open = [];
  for (const { 0: brace, index } of source.slice(0, end).matchAll(/[{}]/g)) {
    if (brace === '{') open.push(index);
    else open.pop();
  }
  return open.at(-1);
}

/**
 * To the language, a last statement such as `{ total, count }` is a block. Its author means an object.
 * @param {string} source
 * @param {string} filename
 * @param {Purpose} purpose
 */
function compileWithObject(source, filename, purpose) {
  const end = source.search(BRACE_AT_END);
  const start = openingBrace(source, end);
  if (start === undefined || !AFTER_STATEMENT.test(source.slice(Math.max(0, start - 200), start))) return undefined;
  const object = source.slice(start, end + 1);
  try {
    return compileCode(`${source.slice(0, start)};(${object})${source.slice(end + 1)}`, filename, purpose);
  } catch {
    return undefined;
  }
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
  const members = Object(exported) === exported ? Object.entries(/** @type {object} */ (exported)) : [];
  const bind = (/** @type {unknown} */ member) => (typeof member === 'function' ? member.bind(exported) : member);
  return { default: exported, ...Object.fromEntries(members.map(([name, member]) => [name, bind(member)])) };
}

module.exports = { compileOtherForm, compileWithObject, importExports };
