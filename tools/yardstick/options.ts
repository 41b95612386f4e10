import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';

export const USAGE = `Usage: npm run yardstick -- SUITE... [options]
  SUITE           a checkout of denoland/node_test or of tc39/test262
  --group a,b     only these groups, or these folders of test262, such as built-ins/Array/from
  --only REGEXP   only tests whose names match
  --known         only the known failures
  --unlisted      Node's tests that are not in tests.tsv and need no flag or internal module, in place of those that are
  --lines N       show the last N lines of each failure's output
  --jobs N        Node's tests at a time
  --sandbox JSON  options for the sandboxes that run test262
  --update        rewrite the known failures and the table in docs/compatibility.md`;

export const { values: options, positionals: suites } = parseArgs({
  allowPositionals: true,
  options: {
    group: { type: 'string' },
    only: { type: 'string', default: '' },
    known: { type: 'boolean', default: false },
    unlisted: { type: 'boolean', default: false },
    lines: { type: 'string', default: '0' },
    jobs: { type: 'string', default: String(availableParallelism()) },
    sandbox: { type: 'string', default: '{}' },
    update: { type: 'boolean', default: false },
  },
});
export type Options = typeof options;
