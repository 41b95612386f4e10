/** Sets of characters. */

/** What a matcher reads at the end of the text. */
export const END = -1;
export const BEYOND = 0x110000;

/** A set holds what lies from its first point up to its second, from its third up to its fourth, and so on. */
export type Points = readonly number[];

export interface CharacterSet {
  points: Points;
  /** Where case is ignored, `points` is right for Latin-1 alone. Other characters are folded and looked up here. */
  folded?: Points;
}

export function contains(points: Points, character: number): boolean {
  let [low, high] = [0, points.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((points[middle] as number) <= character) low = middle + 1;
    else high = middle;
  }
  return low % 2 === 1;
}

export const complement = (points: Points): Points => [0, ...points, BEYOND];

export const LINE_ENDS: Points = [10, 11, 13, 14, 0x2028, 0x202a];
export const WORD: Points = [48, 58, 65, 91, 95, 96, 97, 123];
/** With `iu`, the long s and the Kelvin sign fold to letters of ASCII. */
export const FOLDED_WORD: Points = [...WORD, 0x17f, 0x180, 0x212a, 0x212b];
export const SPACE: Points = [
  9, 14, 32, 33, 0xa0, 0xa1, 0x1680, 0x1681, 0x2000, 0x200b, 0x2028, 0x202a, 0x202f, 0x2030, 0x205f, 0x2060, 0x3000,
  0x3001, 0xfeff, 0xff00,
];

function pointsWhere(from: number, to: number, holds: (character: number) => boolean): number[] {
  const points: number[] = [];
  for (let character = from; character < to; character++)
    if (holds(character) !== (points.length % 2 === 1)) points.push(character);
  return points;
}

/** Ends a list of points below 256 with all that lies above, or with none of it. */
const withRest = (points: number[], rest: boolean): Points =>
  points.length % 2 === 1 ? [...points, rest ? BEYOND : 256] : rest ? [...points, 256, BEYOND] : points;

const MICRO = 0xb5;
const SHARP_S = 0xdf;

/** The language's Canonicalize, for Latin-1: upper case, or with `u` the simple folding. */
const FOLDS = [false, true].map((unicode) =>
  Array.from({ length: 256 }, (_, code) => {
    if (code === SHARP_S) return code;
    if (unicode && code === MICRO) return 0x3bc;
    const character = String.fromCharCode(code);
    return (unicode ? character.toLowerCase() : character.toUpperCase()).charCodeAt(0);
  }),
);

export function ignoringCase(folded: Points, unicode: boolean): CharacterSet {
  const folds = FOLDS[Number(unicode)] as number[];
  const latin1 = pointsWhere(0, 256, (character) => contains(folded, folds[character] as number));
  // Without `u` nothing folds into ASCII from outside, so a set that treats all the rest alike needs no folding.
  if (!unicode && folded.every((point) => point <= 128 || point === BEYOND))
    return { points: withRest(latin1, contains(folded, 256)) };
  return { points: withRest(latin1, true), folded };
}

/**
 * A coarse set that is quick to combine. Bit 0 stands for `END`, the next 256 for Latin-1, and the last for any
 * other character.
 */
export type Summary = bigint;
export const ANYTHING: Summary = (1n << 258n) - 1n;

export function summaryOf(points: Points): Summary {
  let summary = 0n;
  for (let index = 0; index < points.length; index += 2) {
    const [from, to] = [Math.min(points[index] as number, 256), Math.min(points[index + 1] as number, 257)];
    if (from < to) summary |= (1n << BigInt(to + 1)) - (1n << BigInt(from + 1));
    if (to === 257) break;
  }
  return summary;
}

export function pointsOf(summary: Summary): Points {
  const bits = summary.toString(2).padStart(258, '0');
  return withRest(
    pointsWhere(END, 256, (character) => bits[256 - character] === '1'),
    bits[0] === '1',
  );
}
