// `RegExp.$1` and its kin. Every method that matches goes through `exec` once that is not the engine's own, which
// slows them all, so this loads only when compiled source mentions one of these properties.

const { defineMembers } = require('internal/language/members');

const { captureFrames } = internalBinding('engine');
const MAX_KNOWN_PATTERNS = 1000;

/** The patterns that the program itself has used. @type {Set<string>} */
const programPatterns = new Set();

/** A match inside `console.log`, say, must not replace the program's. @param {RegExp} regexp @param {Function} callee */
function isProgramMatch(regexp, callee) {
  const { source } = regexp;
  if (programPatterns.has(source)) return true;
  // The frames are of built-ins, such as `replace`, and then of whoever called those.
  const files = captureFrames(4, callee, undefined)
    .split('\x03')
    .map((frame) => frame.split('\x02')[2]);
  if (files.find(Boolean)?.startsWith('node:')) return false;
  if (programPatterns.size >= MAX_KNOWN_PATTERNS) programPatterns.clear();
  programPatterns.add(source);
  return true;
}

/** @param {any} Class the RegExp of a realm */
function trackMatches(Class) {
  if (Object.hasOwn(Class, 'lastMatch') || !Object.isExtensible(Class)) return;
  const nativeExec = Class.prototype.exec;
  let groups = [''];
  let subject = '';
  let start = 0;
  let input = '';

  const { exec } = {
    /** @this {RegExp} @param {unknown} text */
    exec(text) {
      const match = nativeExec.call(this, text);
      if (match !== null && isProgramMatch(this, exec)) {
        groups = match.slice();
        input = subject = match.input;
        start = match.index;
      }
      return match;
    },
  };
  defineMembers(Class.prototype, { exec });

  /** @param {string[]} names @param {() => string} get @param {(value: unknown) => void} [set] */
  const define = (names, get, set = () => {}) => {
    for (const name of names) Object.defineProperty(Class, name, { get, set, configurable: true });
  };
  define(
    ['input', '$_'],
    () => input,
    (value) => {
      input = `${value}`;
    },
  );
  define(['lastMatch', '$&'], () => groups[0]);
  define(['lastParen', '$+'], () => (groups.length > 1 && groups.at(-1)) || '');
  define(['leftContext', '$`'], () => subject.slice(0, start));
  define(['rightContext', "$'"], () => subject.slice(start + groups[0].length));
  for (let group = 1; group <= 9; group++) define([`$${group}`], () => groups[group] ?? '');
}

module.exports = { trackMatches };
