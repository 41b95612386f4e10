/** Lays out a function for reading. What it prints can be pasted into a pattern. */
import { endOfExpression } from './pattern.ts';
import type { Stock } from './stock.ts';

const WIDTH = 150;

function split(expression: string): [head: string, children: string[]] {
  const first = expression.indexOf('(', 1);
  const children: string[] = [];
  for (let at = first; at > 0 && at < expression.length - 1; ) {
    const end = endOfExpression(expression, at);
    children.push(expression.slice(at, end));
    at = end + 1;
  }
  return [expression.slice(0, first - 1), children];
}

const shorten = (code: string): string => code.replace(/\(local\.get \$(\w+)\)/g, '%$1');

function lines(expression: string, indent: string): string[] {
  const [head, children] = split(expression);
  const isBlock = head.startsWith('(block $');
  if (children.length === 0 || (!isBlock && expression.length < 3 * WIDTH && shorten(expression).length < WIDTH)) {
    return [indent + shorten(expression)];
  }
  const declarations = children.filter((child) => /^\((param|result|local) /.test(child));
  // A `switch` nests a block for each case, so blocks are not indented, and their ends are marked instead.
  const inner = isBlock ? indent : `${indent} `;
  const body = children.slice(declarations.length).flatMap((child) => lines(child, inner));
  const opening = indent + [head, ...declarations].join(' ');
  if (isBlock) return [opening, ...body, `${indent}) ;; ${head.slice('(block '.length)}:`];
  const last = body.pop() ?? '';
  return last.includes(';;') ? [opening, ...body, last, `${indent})`] : [opening, ...body, `${last})`];
}

export function print(code: string, stock: Stock): string {
  return split(`(code ${code.trim()})`)[1]
    .flatMap((expression) => lines(expression, ''))
    .join('\n')
    .replace(/(\(block \S+)\n *(?=\(block )/g, '$1 ')
    .replace(/(?<=\(i32\.const )\d{4,}/g, (address) => {
      const string = stock.likelyString(Number(address));
      return string === undefined ? address : JSON.stringify(string);
    });
}
