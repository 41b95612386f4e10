import { expect, test } from 'vitest';
import { ops } from '../../builtins/registry.ts';
import { NO_GRANTS } from '../../runtime/policy/grants.ts';

test('each op has a name of its own', () => {
  expect(new Set(ops.map(({ name }) => name)).size).toBe(ops.length);
  expect(ops.find(({ name }) => name === 'fs.read')).toMatchObject({ effect: 'reads', filled: [1] });
});

test('an op fills only arguments that are windows on guest memory', () => {
  for (const { name, args, filled } of ops) for (const place of filled) expect(args[place].wire, name).toBe('view');
});

test.each(ops.filter(({ grant }) => grant !== undefined))('$name does nothing without its grant', (op) => {
  // Nothing but the grants is there to use, so a check that came late would fail in another way.
  const begin = () => (op.run ?? op.start)({ grants: NO_GRANTS }, ...op.args.map(() => ''));
  expect(begin).toThrow(expect.objectContaining({ code: 'ERR_ACCESS_DENIED', permission: op.grant }));
});
