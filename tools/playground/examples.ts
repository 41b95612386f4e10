import type { PageLimits } from './project.ts';

export interface Example {
  title: string;
  /** The first one is run. */
  files: Record<string, string>;
  limits?: Partial<PageLimits>;
}

/** What the page gives every guest. */
export const globals = {
  page: {
    width: () => innerWidth,
    async priceOf(item: string) {
      await new Promise((resolve) => setTimeout(resolve, 25));
      if (item !== 'tea') throw new RangeError(`The shop has no ${item}`);
      return { item, price: 3.5, checked: new Date() };
    },
  },
};

export const EXAMPLES: Example[] = [
  {
    title: 'Event-loop order',
    files: {
      'main.js': `const fs = require('node:fs');
const { step } = require('./step.js');

fs.stat(__filename, () => {
  step('I/O callback');
  setTimeout(() => step('timer'), 20);
  setImmediate(() => step('immediate'));
});

Promise.resolve().then(() => step('promise'));
process.nextTick(() => step('next tick'));
step('main script');
`,
      'step.js': `let count = 0;

exports.step = (name) => console.log(\`\${++count}. \${name}\`);
`,
    },
  },
  {
    title: 'Files',
    files: {
      'main.mts': `import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';

// These files are in memory, and gone after the run.
const source: string = 'cities.csv';
await pipeline(
  fs.createReadStream(source),
  createGzip(),
  fs.createWriteStream(\`\${source}.gz\`),
);

console.table(fs.readdirSync('.').map((name) => ({
  name,
  bytes: fs.statSync(name).size,
  md5: createHash('md5').update(fs.readFileSync(name)).digest('base64'),
})));
`,
      'cities.csv': 'city,country\nLisboa,Portugal\nZürich,Switzerland\nKraków,Poland\n',
    },
  },
  {
    title: 'A host function',
    files: {
      'main.mjs': `// \`page\` is all that this page has given the guest.
console.log('The window is', await page.width(), 'pixels wide');
console.log(await page.priceOf('tea'));

try {
  await page.priceOf('coffee');
} catch (error) {
  console.log(\`\${error.name}: \${error.message}\`);
}

console.log('document is', typeof document);
`,
    },
  },
  {
    title: 'A slow function',
    files: {
      'main.js': `// The profile shows where the time goes. Click a bar to zoom in.
function isPrime(number) {
  for (let factor = 2; factor < number; factor++) {
    if (number % factor === 0) return false;
  }
  return true;
}

function listPrimes(limit) {
  const primes = [];
  for (let number = 2; number < limit; number++) {
    if (isPrime(number)) primes.push(number);
  }
  return primes;
}

function sizeAsJson(primes) {
  return JSON.stringify(Array(100).fill(primes)).length;
}

const primes = listPrimes(20_000);
console.log({ primes: primes.length, characters: sizeAsJson(primes) });
`,
    },
  },
  {
    title: 'A loop hitting its limit',
    limits: { timeMs: 1000 },
    files: {
      'main.js': `// Raise the time limit to try the Stop button.
setTimeout(() => {
  console.log('Spinning');
  try {
    for (;;);
  } finally {
    console.log('A guest cannot outlast its limit');
  }
}, 100);
`,
    },
  },
];
