/** Compares minirt with the host's V8 on generated programs. `docs/compatibility.md` describes the method. */
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { DIST } from '../paths.ts';
import { describeDifference, findDifferences } from './compare.ts';
import { generate } from './statements.ts';
import { print } from './tree.ts';

const USAGE = `Usage: npm run generate -- [options]
  --count N       how many programs (1000)
  --seed N        the first program's seed; the others follow it (1)
  --runs N        how often minirt runs each program (1)
  --options JSON  options for the sandboxes
  --stop N        stop after N differences (10)
  --print         print the first program and run nothing`;

const { values } = parseArgs({
  options: {
    count: { type: 'string', default: '1000' },
    seed: { type: 'string', default: '1' },
    runs: { type: 'string', default: '1' },
    options: { type: 'string', default: '{}' },
    stop: { type: 'string', default: '10' },
    print: { type: 'boolean' },
    help: { type: 'boolean' },
  },
});
if (values.help || values.print) {
  console.log(values.help ? USAGE : print(generate(Number(values.seed))));
  process.exit();
}

const { createSandbox } = await import(pathToFileURL(join(DIST, 'index.js')).href);
const options = JSON.parse(values.options);
const round = {
  createSandbox: () => createSandbox(options),
  firstSeed: Number(values.seed),
  count: Number(values.count),
  runs: Number(values.runs),
};
let differences = 0;
for await (const difference of findDifferences(round)) {
  console.log(describeDifference(difference));
  if (++differences >= Number(values.stop)) {
    round.count = difference.seed - round.firstSeed + 1;
    break;
  }
}
console.log(`${differences} of ${round.count} programs differ`);
process.exitCode = differences === 0 ? 0 : 1;
