/** The `mappings` of a source map. */

/** Generated line and column, source, original line and column, and name. A field that is absent is -1. */
export const MAPPING_FIELDS = 6;

const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const CONTINUES = 32;
const STEPS_PER_CHECK = 1 << 14;

export function encodeNumber(number: number): string {
  let text = '';
  let rest = number < 0 ? 1 - 2 * number : 2 * number;
  for (; rest >= CONTINUES; rest >>>= 5) text += DIGITS[CONTINUES + (rest % CONTINUES)];
  return text + DIGITS[rest];
}

function inOrder(rows: Int32Array, step: () => void): Int32Array {
  const field = (at: number) => rows[at] as number;
  const starts = new Int32Array(rows.length / MAPPING_FIELDS).map((_, index) => index * MAPPING_FIELDS);
  const sorted = new Int32Array(rows.length);
  starts.sort((a, b) => {
    step();
    return field(a) - field(b) || field(a + 1) - field(b + 1);
  });
  for (const [index, start] of starts.entries()) {
    step();
    sorted.set(rows.subarray(start, start + MAPPING_FIELDS), index * MAPPING_FIELDS);
  }
  return sorted;
}

/** One row for each segment, in order of generated position. `checkTime` ends the work by throwing. */
export function decodeMappings(text: string, checkTime: () => void): Int32Array {
  let steps = 0;
  const countStep = () => void (++steps % STEPS_PER_CHECK === 0 && checkTime());
  const rows = new Int32Array(Math.ceil(text.length / 2) * MAPPING_FIELDS).fill(-1);
  const totals = new Int32Array(MAPPING_FIELDS);
  let length = 0;
  let isSorted = true;
  let field = 1;
  let value = 0;
  let shift = 0;
  for (let index = 0; index <= text.length; index++) {
    countStep();
    const character = text[index] ?? ';';
    if (character === ',' || character === ';') {
      if (field > 1) {
        for (let each = 0; each < Math.min(field, MAPPING_FIELDS); each++) rows[length + each] = totals[each] as number;
        length += MAPPING_FIELDS;
      }
      if (character === ';') totals.set([(totals[0] as number) + 1, 0]);
      field = 1;
      continue;
    }
    const digit = DIGITS.indexOf(character);
    value |= (digit & (CONTINUES - 1)) << shift;
    shift += 5;
    if (digit & CONTINUES) continue;
    const step = value & 1 ? -(value >>> 1) || -(2 ** 31) : value >>> 1;
    if (field === 1 && step < 0) isSorted = false;
    totals[field] = (totals[field] as number) + step;
    field++;
    value = 0;
    shift = 0;
  }
  return isSorted ? rows.subarray(0, length) : inOrder(rows.subarray(0, length), countStep);
}
