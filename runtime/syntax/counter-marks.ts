/** How the text that coverage adds to a script is told from the script's own. */

/** Stands for the array of counts. No name would do in every realm and `with`, so it is swapped among the constants. */
export const COUNTERS = '7.3105928e-307';

/** Each insertion starts with a comment: this, a character that gives the length of what follows, and its end. */
export const INSERTION_START = '/*\x01\x7f';
const COMMENT_LENGTH = INSERTION_START.length + 3;
const LENGTH_BIAS = 48;

export const insertion = (text: string): string =>
  `${INSERTION_START}${String.fromCharCode(LENGTH_BIAS + text.length)}*/${text}`;

/** The index and length of each. */
export function* insertionsIn(text: string): Generator<[at: number, length: number]> {
  for (let at = text.indexOf(INSERTION_START); at >= 0; at = text.indexOf(INSERTION_START, at + 1))
    yield [at, COMMENT_LENGTH + text.charCodeAt(at + INSERTION_START.length) - LENGTH_BIAS];
}
