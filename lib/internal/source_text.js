// Finds expressions in a few lines of source, for messages that quote them. The lines may start and end anywhere.

const { callerExcerpt, captureFrames } = internalBinding('engine');

const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\.)*`/g;
const NAME_CHARACTER = /[\p{ID_Continue}$#]/u;
const KEYWORD = /^(await|case|delete|do|else|in|instanceof|new|of|return|throw|typeof|void|yield|if|while|for)$/;
const REACH = 1000;

/** The same length, with no bracket or name left inside strings. @param {string} text */
const blankStrings = (text) => text.replace(STRING, (string) => `"${' '.repeat(string.length - 2)}"`);

/**
 * The index of the bracket that pairs with the one at `from`, or -1.
 * @param {string} code with strings blanked
 * @param {number} from
 * @param {1 | -1} direction
 */
function partnerOf(code, from, direction) {
  for (let index = from, depth = 0; index >= 0 && index < code.length; index += direction) {
    if ('([{'.includes(code[index])) depth++;
    else if (')]}'.includes(code[index])) depth--;
    if (depth === 0) return index;
  }
  return -1;
}

/** The chain of names, members and calls that `text` ends with, such as `a.b(c)[d]`. @param {string} text */
function chainAtEnd(text) {
  const code = blankStrings(text).trimEnd();
  let start = code.length;
  for (let end = start; end > 0; ) {
    const last = code[end - 1];
    if (last === ')' || last === ']') {
      start = partnerOf(code, end - 1, -1);
      if (start === -1) return '';
      end = code.endsWith('?.', start) ? start - 2 : start;
      continue;
    }
    let first = end;
    if (last === '"') first = Math.max(0, code.lastIndexOf('"', end - 2));
    else while (first > 0 && NAME_CHARACTER.test(code[first - 1])) first--;
    const rest = code.slice(0, first).trimEnd();
    const isMember = rest.endsWith('.') && !rest.endsWith('...');
    if (first === end || (!isMember && KEYWORD.test(code.slice(first, end)))) break;
    start = first;
    if (!isMember) break;
    end = rest.slice(0, rest.endsWith('?.') ? -2 : -1).trimEnd().length;
  }
  return text.slice(start, code.length);
}

/** The chain that `text` starts with. @param {string} text */
function chainAtStart(text) {
  const code = blankStrings(text);
  let end = 0;
  while (end < code.length) {
    const name = /^(?:\??\.)?[\p{ID_Continue}$#]+/u.exec(code.slice(end));
    const closing = '(['.includes(code[end]) ? partnerOf(code, end, 1) : -1;
    if (name === null && closing === -1) break;
    end = name === null ? closing + 1 : end + name[0].length;
  }
  return text.slice(0, end);
}

/** From the opening bracket that `text` starts with to its partner, or all of it. @param {string} text */
const bracketsAtStart = (text) => text.slice(0, partnerOf(blankStrings(text), 0, 1) + 1 || undefined);

/**
 * The source around the point from which `above` was called. The engine keeps the text of functions only, so the top
 * level of an ES module is read from its file.
 * @param {Function} above
 */
function excerptOfCaller(above) {
  const excerpt = callerExcerpt(above);
  if (excerpt.after !== '') return excerpt;
  const site = require('internal/call_site')
    .parseFrames(captureFrames(3, above, undefined))
    .find((frame) => frame.getFileName());
  const file = site?.getFileName();
  if (site === undefined || !file?.startsWith('file:')) return excerpt;
  try {
    const source = require(/** @type {string} */ ('f' + 's')).readFileSync(require('url').fileURLToPath(file), 'utf8');
    const line = source.split('\n')[(site.getLineNumber() ?? 1) - 1];
    const at = (site.getColumnNumber() ?? 1) - 1;
    return { ...excerpt, before: line.slice(Math.max(0, at - REACH), at), after: line.slice(at, at + REACH) };
  } catch {
    return excerpt;
  }
}

module.exports = { blankStrings, bracketsAtStart, chainAtEnd, chainAtStart, excerptOfCaller, partnerOf };
