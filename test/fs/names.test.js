import { expect, test } from 'vitest';
import { nameFromBytes, nameToBytes, showName } from '../../runtime/files/names.ts';

const PIECES = ['2f', '2e', '61', '80', 'ff', 'c3', 'c3a9', 'eda080', 'edb280', 'efbfbd', 'efbbbf', 'f09f9880', 'f09f'];

test('any bytes survive as a file name, and show as Node decodes them', () => {
  let state = 20_240_607;
  const next = (bound) => {
    state = (state * 48_271) % 0x7fffffff;
    return state % bound;
  };
  for (let round = 0; round < 2000; round++) {
    const bytes = Buffer.from(Array.from({ length: next(7) }, () => PIECES[next(PIECES.length)]).join(''), 'hex');
    const name = nameFromBytes(bytes);
    expect([Buffer.from(nameToBytes(name)), showName(name)]).toEqual([bytes, bytes.toString()]);
  }
});
