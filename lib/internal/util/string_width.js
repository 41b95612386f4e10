// How much of a terminal's line a text takes.

// A control sequence (ESC [ ...), a string command such as a hyperlink (ESC ] ... terminator), or a short escape.
const ESCAPES =
  /\x1b\][^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)|(?:\x1b\[|\x9b)[0-?]*[@-~]|\x1b[()#][0-9A-Z]|\x1b[0-9A-PR-TZcf-nq-uy=><~]/g;
const PRINTABLE_ASCII = /^[ -~]*$/;
const ZERO_WIDTH = /[\p{Cc}\p{Me}\p{Mn}\p{Emoji_Modifier}]|(?!\xad)\p{Cf}/gu;
const DOUBLE_WIDTH =
  /[\p{Emoji_Presentation}\u1100-\u115f\u2329\u232a\u2e80-\u303e\u3041-\u3247\u3250-\u4dbf\u4e00-\ua4c6\ua960-\ua97c\uac00-\ud7a3\uf900-\ufaff\ufe10-\ufe19\ufe30-\ufe6b\uff01-\uff60\uffe0-\uffe6\u{16fe0}-\u{1b2ff}\u{1f200}-\u{1f265}\u{20000}-\u{3fffd}]/gu;

/** @param {string} text */
const stripEscapes = (text) => (text.includes('\x1b') || text.includes('\x9b') ? text.replace(ESCAPES, '') : text);

/** @param {string} text @param {boolean} [ignoreEscapes] */
function getStringWidth(text, ignoreEscapes = true) {
  const visible = ignoreEscapes ? stripEscapes(text) : text;
  if (PRINTABLE_ASCII.test(visible)) return visible.length;
  return visible
    .normalize('NFC')
    .replace(ZERO_WIDTH, '')
    .replace(DOUBLE_WIDTH, '..')
    .replace(/[\u{10000}-\u{10ffff}]/gu, '.').length;
}

/** @param {string} text */
function stripVTControlCharacters(text) {
  void require('internal/validators').validateString(text, 'str');
  return stripEscapes(text);
}

module.exports = { getStringWidth, stripVTControlCharacters };
