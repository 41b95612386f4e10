import type { Random } from './random.ts';
import { expression, type Tree } from './tree.ts';

const ATOMS = String.raw`a b c A - . \d \w \W \s [ab] [^a] [a-c1] [^\w] \u00e9 \u0416 \n ab`.split(' ');
const ASSERTIONS = ['^', '$', '\\b', '\\B'];
const QUANTIFIERS = ['*', '+', '?', '{2}', '{1,2}', '{0,3}', '*?', '+?', '??', '{1,}?'];
const LETTERS = [...'aaabbcA1- ', '\\n', '\u00e9', '\u0416', '\u{1f600}'];

function pattern(random: Random): string {
  let groups = 0;
  const term = (depth: number): string =>
    random.choose([
      [6, () => random.pick(ATOMS)],
      [4, () => random.pick(ATOMS.slice(0, -1)) + random.pick(QUANTIFIERS)],
      [1, () => random.pick(ASSERTIONS)],
      [groups > 0 && 1, () => `(?:\\${1 + random.below(groups)})`],
      [depth > 0 && 1, () => `(?${random.pick(['=', '!', '<=', '<!'])}${alternatives(depth - 1)})`],
      [
        depth > 0 && 4,
        () => {
          const opening = random.oneIn(3) ? '?:' : random.pick(['', `?<n${++groups}>`]);
          // A repeat around a nest of repeats can take exponential time.
          return `(${opening}${alternatives(depth - 1)})${random.pick(depth === 1 ? ['', ...QUANTIFIERS] : ['', '?'])}`;
        },
      ],
    ]);
  const alternatives = (depth: number): string =>
    random.several(1, 2, () => random.several(1, 3, () => term(depth)).join('')).join('|');
  return alternatives(1 + random.below(2));
}

/** A use of a regular expression on a short text. */
export function regexpUse(random: Random): Tree {
  const flags = [...'imsuyd'].filter(() => random.oneIn(5)).join('');
  const regexp = `/${pattern(random)}/${flags}`;
  // V8 lets an assertion match between the halves of a pair under the `u` flag, against the standard.
  const letters = flags.includes('u') ? LETTERS.slice(0, -1) : LETTERS;
  const text = `'${random.several(0, 7, () => random.pick(letters)).join('')}'`;
  return random.pick([
    expression`${regexp}.exec(${text})`,
    expression`${regexp}.test(${text})`,
    expression`${text}.match(${regexp}g)`,
    expression`${text}.search(${regexp})`,
    expression`${text}.split(${regexp})`,
    expression`${text}.replace(${regexp}g, '<$1$&>')`,
    expression`${text}.replace(${regexp}, (...found) => show(found))`,
    expression`[...${text}.matchAll(${regexp}g)]`,
  ]);
}
