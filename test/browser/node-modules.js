/** What the contract tests import from Node. The tests that use the rest are skipped. */
import { expect } from 'vitest';

export { inspect } from 'node-inspect-extracted';

export const deepStrictEqual = (actual, expected) => expect(actual).toStrictEqual(expected);
export const [hostname, userInfo, Worker] = [];
