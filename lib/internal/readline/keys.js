// What terminals send for each key.

/** @typedef {{ sequence?: string, name?: string, ctrl?: boolean, meta?: boolean, shift?: boolean, code?: string }} Key */

const ESC = '\x1b';

/** One or two escapes, then a control sequence or any character. */
const ESCAPED_KEY = /\x1b\x1b?(?:(O|\[\[?)([\d;]*)([^\d;])|(.))/suy;
const UNFINISHED = /\x1b\x1b?(?:(?:O|\[\[?)[\d;]{0,16})?$/y;

/** @type {Record<string, string>} */
const BY_LETTER = {
  ...{ A: 'up', B: 'down', C: 'right', D: 'left', E: 'clear', F: 'end', H: 'home' },
  ...{ P: 'f1', Q: 'f2', R: 'f3', S: 'f4' },
};

/** @type {Record<string, string>} */
const BY_NUMBER = {
  ...{ 1: 'home', 2: 'insert', 3: 'delete', 4: 'end', 5: 'pageup', 6: 'pagedown', 7: 'home', 8: 'end' },
  ...{ 11: 'f1', 12: 'f2', 13: 'f3', 14: 'f4', 15: 'f5', 17: 'f6', 18: 'f7', 19: 'f8', 20: 'f9', 21: 'f10' },
  ...{ 23: 'f11', 24: 'f12', 200: 'paste-start', 201: 'paste-end' },
};

/** @type {Record<string, string>} */
const BY_CHARACTER = {
  '\r': 'return',
  '\n': 'enter',
  '\t': 'tab',
  '\b': 'backspace',
  '\x7f': 'backspace',
  [ESC]: 'escape',
  ' ': 'space',
};

/** @param {Key} key @param {string} opener @param {string} parameters @param {string} final */
function nameControlSequence(key, opener, parameters, final) {
  const [first, second] = parameters.split(';');
  const isNumbered = '~^$'.includes(final);
  const isLettered = /^(\d?|1?;\d)$/.test(parameters) && /[a-z]/i.test(final);
  const modifiers = ((isNumbered || isLettered ? Number(second ?? (isLettered ? first : 1)) : 1) || 1) - 1;
  key.code = opener + (isNumbered ? first : isLettered ? '' : parameters) + final;
  key.shift = (modifiers & 1) > 0;
  key.meta = (modifiers & 10) > 0;
  key.ctrl = (modifiers & 4) > 0;

  // rxvt shows Shift and Control by the final character.
  if (isNumbered) {
    key.name = BY_NUMBER[first];
    key.shift ||= final === '$';
    key.ctrl ||= final === '^';
  } else if (isLettered && opener === '[[') {
    if ('ABCDE'.includes(final)) key.name = `f${'ABCDE'.indexOf(final) + 1}`;
  } else if (isLettered && 'abcde'.includes(final)) {
    key.name = BY_LETTER[final.toUpperCase()];
    key[opener === 'O' ? 'ctrl' : 'shift'] = true;
  } else if (key.code === '[Z') {
    key.name = 'tab';
    key.shift = true;
  } else if (isLettered) {
    key.name = BY_LETTER[final];
  }
  key.name ??= 'undefined';
}

/** @param {Key} key @param {string} character */
function nameCharacter(key, character) {
  if (Object.hasOwn(BY_CHARACTER, character)) {
    key.name = BY_CHARACTER[character];
  } else if (character <= '\x1a') {
    key.name = String.fromCharCode(character.charCodeAt(0) + 0x60);
    key.ctrl = true;
  } else if (/^[\da-zA-Z]$/.test(character)) {
    key.name = character.toLowerCase();
    key.shift = key.name !== character;
  }
}

/** @param {string} sequence @param {boolean} meta @returns {Key & { sequence: string }} */
const plainKey = (sequence, meta) => ({ sequence, name: undefined, ctrl: false, meta, shift: false });

/**
 * The key that starts at `position`, or undefined if the rest of its sequence has yet to arrive.
 * @param {string} text
 * @param {number} position
 */
function readKey(text, position) {
  if (text[position] !== ESC) {
    const key = plainKey(String.fromCodePoint(/** @type {number} */ (text.codePointAt(position))), false);
    nameCharacter(key, key.sequence);
    return key;
  }
  UNFINISHED.lastIndex = position;
  if (UNFINISHED.test(text)) return undefined;
  ESCAPED_KEY.lastIndex = position;
  const [sequence, opener, parameters, final, character] = /** @type {RegExpExecArray} */ (ESCAPED_KEY.exec(text));
  const key = plainKey(sequence, true);
  if (opener === undefined) nameCharacter(key, character);
  else nameControlSequence(key, opener, parameters, final);
  return key;
}

/** The key that escapes amount to when nothing follows them in time. @param {string} sequence */
const loneEscape = (sequence) => ({ ...plainKey(sequence, true), name: 'escape' });

module.exports = { ESC, loneEscape, readKey };
