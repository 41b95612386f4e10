/** Random regular expressions with texts to try them on, and what a program can see of their matches. */
import { Random } from './random.ts';

export interface Trial {
  pattern: string;
  flags: string;
  texts: string[];
}

const LETTERS = [...'aaabbbccAB01 _-\n'];
const RARE_LETTERS = [...'éÉßµÿſKkSsΜ€\u2028😀😁', '\ud83d', '\ude00'];
const ESCAPES = ['.', '\\d', '\\D', '\\w', '\\W', '\\s', '\\S'];
const QUANTIFIERS = ['*', '*', '+', '+', '?', '?', '{2}', '{0,2}', '{1,3}', '{2,}', '{0}'];
const MAX_DEPTH = 3;

export function trialOf(seed: number): Trial {
  const random = new Random(seed);
  const flags =
    [...'gimsyd'].filter((flag) => random.oneIn(flag === 'g' ? 2 : 5)).join('') + random.pick(['', '', 'u', 'v']);
  const unicode = /[uv]/.test(flags);
  const wide = random.oneIn(2);
  const letter = () => random.pick(wide && random.oneIn(4) ? RARE_LETTERS : LETTERS);
  const character = () => letter().replace('\n', '\\n');
  let groups = 0;

  const member = (): string =>
    random.choose([
      [6, () => character().replace('-', '\\-')],
      [2, () => random.pick(['a-c', '0-9', 'A-Z', 'b-é', '\\0-a', 'k-\\uffff'])],
      [2, () => random.pick(ESCAPES.slice(1))],
      [flags.includes('v') && !flags.includes('i') && 1, () => '\\q{ab|bca|c}'],
      [unicode && 1, () => random.pick(['\\p{L}', '\\p{Nd}', '😀-😁'])],
    ]);
  const atom = (depth: number): string =>
    random.choose([
      [8, character],
      [3, () => random.pick(ESCAPES)],
      [3, () => `[${random.oneIn(3) ? '^' : ''}${random.several(1, 4, member).join('')}]`],
      [depth < MAX_DEPTH && 3, () => `(${++groups > 2 && random.oneIn(4) ? `?<g${groups}>` : ''}${choice(depth + 1)})`],
      [depth < MAX_DEPTH && 2, () => `(?:${choice(depth + 1)})`],
      [groups > 0 && 1, () => `(?:\\${1 + random.below(groups)})`],
    ]);
  const term = (depth: number): string =>
    random.choose([
      [8, () => atom(depth)],
      [7, () => atom(depth) + random.pick(QUANTIFIERS) + (random.oneIn(4) ? '?' : '')],
      [1, () => random.several(2, 5, () => random.pick([...'ab'])).join('')],
      [2, () => random.pick(['^', '$', '\\b', '\\B'])],
      [depth < MAX_DEPTH && 2, () => `(?${random.pick(['=', '!', '<=', '<!'])}${choice(depth + 1)})`],
    ]);
  const choice = (depth: number): string =>
    random
      .several(1, random.oneIn(2) ? 1 : 3, () => random.several(depth > 0 ? 0 : 1, 3, () => term(depth)).join(''))
      .join('|');

  const pattern = choice(0);
  // Long texts reach the scans, and are for patterns that cannot backtrack for ages.
  const longest = /\)[*+{]/.test(pattern) ? 7 : pattern.split(/[*+]|,\}/).length > 3 ? 24 : 60;
  const texts = random.several(4, 4, () => random.several(0, longest, letter).join(''));
  if (longest === 60 && !/[*+]|,\}/.test(pattern)) texts.push(texts.join('').repeat(4));
  // Unlike the specification, V8 tries an empty match between the halves of a pair.
  const splitsPairs = unicode && /\\B|\(\?<?!/.test(pattern);
  return { pattern, flags, texts: splitsPairs ? texts.map((text) => text.replace(/[^\0-\uffff]/gu, '€')) : texts };
}

/** Runs in the engine under test, so it uses nothing from outside itself. */
export function observe({ pattern, flags, texts }: Trial): string {
  let regexp: RegExp;
  try {
    regexp = new RegExp(pattern, flags);
  } catch (error) {
    return (error as Error).name;
  }
  const show = (match: RegExpExecArray | null) => match && [...match, match.index, match.groups, match.indices];
  // With `u`, Node 20 can give a replacer an empty string for a group that did not match.
  const level = (argument: unknown) => (regexp.unicode ? (argument ?? '') : argument);
  const methods = [
    (text: string) => [show(regexp.exec(text)), show(regexp.exec(text))],
    (text: string) =>
      regexp.test(text) && [RegExp.$1, RegExp.$2, RegExp.lastMatch, RegExp.lastParen, RegExp.leftContext],
    (text: string) => text.match(regexp),
    (text: string) => text.search(regexp),
    (text: string) => [text.split(regexp), text.split(regexp, 3)],
    (text: string) => text.replace(regexp, '<$&|$1$2>'),
    (text: string) =>
      text.replace(regexp, (...args) => JSON.stringify(args.filter((each) => each !== text).map(level))),
  ];
  const seen = texts.map((text) =>
    methods.map((method) => {
      regexp.lastIndex = 0;
      return [method(text), regexp.lastIndex];
    }),
  );
  return JSON.stringify(seen);
}
