import { parse, type Token } from 'acorn';

/** The last character of one token and the first of the next, where the two would otherwise be read as one. */
const WOULD_JOIN = /^(?:[\w$#\u0080-\uffff]{2}|\+\+|--|\/[/*\w]|\d\.|\.\w|<!|->)$/;

/** Drops comments and spaces. Unlike a minifier, it keeps every name and every line number. */
export function compact(source: string): string {
  const tokens: Token[] = [];
  parse(source, { ecmaVersion: 'latest', onToken: tokens });
  let previousEnd = 0;
  const pieces = tokens.map(({ start, end }) => {
    const gap = source.slice(previousEnd, start);
    const space = gap !== '' && WOULD_JOIN.test(`${source[previousEnd - 1]}${source[start]}`) ? ' ' : '';
    previousEnd = end;
    return (gap.replace(/[^\n]/g, '') || space) + source.slice(start, end);
  });
  return pieces.join('');
}
