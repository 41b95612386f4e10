// What standard error shows of an error that ended the program.

const { classOf } = require('internal/class_of');
const { LINE_END, syntaxLocations } = require('internal/engine_errors');
const { getFlag } = require('internal/process/start');

/** A longer line is minified code, of which only the part around the caret is of use. */
const WIDEST_EXCERPT = 400;
const FRAME = /^ {4}at (?:async )?(?:.*? \()?(.+?):(\d+):(\d+)\)?$/;

/** @typedef {{ file: string, line: number, column: number }} Place */

/** The innermost place in the program's own code. @param {Failure} error @returns {Place | undefined} */
function placeOf(error) {
  const known = syntaxLocations.get(error);
  if (known !== undefined) return known;
  const thrownAt = classOf(error) !== 'Error' && internalBinding('engine').placeOfThrow(error);
  for (const text of thrownAt ? [`    at ${thrownAt}`] : `${error?.stack}`.split('\n')) {
    const [, file, line, column] = FRAME.exec(text) ?? [];
    if (file !== undefined && !/^(node:|<)/.test(file)) return { file, line: +line, column: +column };
  }
}

/** @param {string} file @returns {string | undefined} */
function sourceOf(file) {
  if (/\[(eval\d*|stdin)\]$/.test(file)) return getFlag('eval') ?? require('internal/main/stdin').stdinSource();
  const fs = require('fs');
  const path = file.startsWith('file:') ? require('url').fileURLToPath(file) : file;
  // A stack is only text, and may name a device or a pipe that would never end.
  return fs.statSync(path).isFile() ? fs.readFileSync(path, 'utf8').replace(/^\ufeff/, '') : undefined;
}

/** @param {Place} place */
function excerpt({ file, line, column }) {
  const text = sourceOf(file)?.split(LINE_END, line)[line - 1];
  if (text === undefined) return '';
  // The engine knows where an error was made. Node points at where it was thrown, which is mostly just before.
  const before = text.slice(0, Math.max(column - 1, 0)).replace(/\bthrow\s+(new\s+)?[\w$.]*$/, '');
  const start = text.length > WIDEST_EXCERPT ? Math.max(before.length - WIDEST_EXCERPT / 2, 0) : 0;
  const indent = before.slice(start).replace(/[^\t]/g, ' ');
  return `${file}:${line}\n${text.slice(start, start + WIDEST_EXCERPT)}\n${indent}^\n\n`;
}

/** The error may be anything, with getters that throw, and its file may be out of reach.
 * @param {() => string} describe */
function attempt(describe) {
  try {
    return describe();
  } catch {
    return '';
  }
}

/** @param {Failure} error */
function fatalReport(error) {
  const source = attempt(() => {
    const place = placeOf(error);
    return place === undefined ? '' : excerpt(place);
  });
  const inspected = () => {
    const colors = require('internal/process/stdio').hasColors(2);
    return require('internal/util/inspect').inspect(error, { colors, customInspect: false, depth: 5 });
  };
  const shown = Object(error) === error ? attempt(inspected) || attempt(() => `${error.stack}`) : String(error);
  return `${source}${shown}\n\nminirt v${BUILD.minirtVersion}\n`;
}

module.exports = { fatalReport };
