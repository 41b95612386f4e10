import { expect, test } from 'vitest';
import { minirt } from '../support/cli.js';

test.concurrent.each([
  ['iterator helpers', 'let i = [].values(); for (let n = 0; n < 2e5; n++) i = i.drop(0); i.next()'],
  ['proxies', 'let p = {}; for (let n = 0; n < 2e5; n++) p = new Proxy(p, {}); Object.isExtensible(p)'],
  ['the parser', 'eval("-".repeat(1e6).split("").join(" ") + "1")'],
])('deep recursion through %s can be caught', async (_, code) => {
  const { stdout } = await minirt(['-e', `try { ${code} } catch (error) { console.log(error.name) }`]);
  expect(stdout).toBe('RangeError\n');
});
