import { expect } from 'vitest';
import { createSandbox } from '../../dist/index.js';

/** Calls a copy of `program` in a fresh sandbox that has these options. */
export const inGuestWith =
  (options) =>
  async (program, ...args) => {
    const sandbox = await createSandbox({ thread: 'inline', ...options });
    try {
      return await (await sandbox.eval(`(${program})`))(...args);
    } finally {
      await sandbox.dispose();
    }
  };

export const inGuest = inGuestWith({});

/** Expects `program` to give in a sandbox what it gives in the host's V8. */
export async function sameAsHost(program, ...args) {
  expect(await inGuest(program, ...args)).toEqual(await program(...args));
}
