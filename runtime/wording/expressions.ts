/** Finds expressions in a few lines of source, for messages that quote them. The lines may start and end anywhere. */
import type { Excerpt } from './failure.ts';

export const LINE_END = /\r\n?|[\n\u2028\u2029]/;
const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\.)*`/g;
const COMMENT_OR_STRING = new RegExp(`${STRING.source}|//.*|/\\*[^]*?\\*/`, 'g');
/** In a function, because making this pattern would add 0.3 ms to every start. */
const isNameCharacter = (character: string): boolean => /[\p{ID_Continue}$#]/u.test(character);
const KEYWORD = /^(await|case|delete|do|else|in|instanceof|new|of|return|throw|typeof|void|yield|if|while|for)$/;

/** The same length, with no bracket or name left inside strings and comments. */
export const blankText = (text: string): string =>
  text.replace(COMMENT_OR_STRING, (found) =>
    found[0] === '/' ? ' '.repeat(found.length) : `"${' '.repeat(found.length - 2)}"`,
  );

/** The index of the bracket that pairs with the one at `from` in blanked code, or -1. */
export function partnerOf(code: string, from: number, direction: 1 | -1): number {
  for (let index = from, depth = 0; index >= 0 && index < code.length; index += direction) {
    if ('([{'.includes(code.charAt(index))) depth++;
    else if (')]}'.includes(code.charAt(index))) depth--;
    if (depth === 0) return index;
  }
  return -1;
}

/** The chain of names, members and calls that `text` ends with, such as `a.b(c)[d]`. */
export function chainAtEnd(text: string): string {
  const code = blankText(text).trimEnd();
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
    else while (first > 0 && isNameCharacter(code.charAt(first - 1))) first--;
    const rest = code.slice(0, first).trimEnd();
    const isMember = rest.endsWith('.') && !rest.endsWith('...');
    if (first === end || (!isMember && KEYWORD.test(code.slice(first, end)))) break;
    start = first;
    if (!isMember) break;
    end = rest.slice(0, rest.endsWith('?.') ? -2 : -1).trimEnd().length;
  }
  return text.slice(start, code.length);
}

/** The chain that `text` starts with. */
export function chainAtStart(text: string): string {
  const code = blankText(text);
  let end = 0;
  while (end < code.length) {
    const name = /^(?:\??\.)?[\p{ID_Continue}$#]+/u.exec(code.slice(end));
    const closing = '(['.includes(code.charAt(end)) ? partnerOf(code, end, 1) : -1;
    if (name === null && closing === -1) break;
    end = name === null ? closing + 1 : end + name[0].length;
  }
  return text.slice(0, end);
}

/** A chain as V8 prints it: on one line, and without the arguments of its calls. */
export function abridge(chain: string): string {
  const code = blankText(chain);
  let text = '';
  for (let index = 0; index < code.length; index++) {
    const character = code.charAt(index);
    const closing =
      character === '"' ? code.indexOf('"', index + 1) : '(['.includes(character) ? partnerOf(code, index, 1) : -1;
    if (closing === -1) {
      text += character.trim();
      continue;
    }
    const inner = chain.slice(index + 1, closing).trim();
    if (character === '"') text += `"${inner}"`;
    else if (character === '[')
      text += text !== '' && /^(['"])[^'"]*\1$/.test(inner) ? `.${inner.slice(1, -1)}` : `[${inner}]`;
    else if (text !== '') text += '(...)';
    else if (/^[\w$.]+$/.test(inner)) text += inner;
    else text += /^0\s*,\s*[\w$.]+$/.test(inner) ? `(0 , ${chainAtEnd(inner)})` : '(intermediate value)';
    index = closing;
  }
  return text || '(intermediate value)';
}

/** The call that an excerpt points into as the program wrote it, up to the end of its line. Empty if there is none. */
export function callAt({ before, after }: Excerpt): string {
  const [line = ''] = after.split(LINE_END, 1);
  const [name = ''] = line.split('(', 1);
  if (chainAtStart(name) !== name.trimEnd() || name === line) return '';
  const callee = chainAtEnd(before.split(LINE_END).at(-1) + name);
  return callee + line.slice(name.length, partnerOf(blankText(line), name.length, 1) + 1 || undefined);
}
