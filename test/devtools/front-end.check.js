/** Drives the DevTools that Chromium ships, as a user would, against a program that was compiled from TypeScript. */
import { transformSync } from 'esbuild';
import { chromium } from 'playwright';
import { expect, test } from 'vitest';
import { chromiumOptions } from '../support/chromium.js';
import { startInspected } from '../support/debugging.js';

const SOURCE = `interface Item {
  price: number;
}

function total(items: Item[]): number {
  let sum = 0;
  for (const { price } of items) {
    sum += price;
  }
  return sum;
}
console.log('items', { count: 2 });
debugger;
console.log('total', total([{ price: 3 }, { price: 40 }]));
`;

test("Chromium's DevTools debugs a program through its source map", async (context) => {
  const { code } = transformSync(SOURCE, { loader: 'ts', sourcemap: 'inline', sourcefile: 'cart.ts' });
  const { url, ended } = await startInspected(context, { 'cart.js': code }, ['--inspect-wait=0', 'cart.js']);
  const [{ devtoolsFrontendUrl }] = await (await fetch(`http://${new URL(url).host}/json`)).json();
  const options = chromiumOptions();
  // DevTools does not open in a private window.
  const browser = await chromium.launchPersistentContext('', {
    viewport: { width: 1400, height: 900 },
    ...options,
    args: [...options.args, '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  context.onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`${devtoolsFrontendUrl}&panel=sources`);
  const textOf = (selector) => expect.poll(async () => (await page.locator(selector).allTextContents()).join('\n'));

  await textOf('.call-frame-location').toBe('cart.ts:13');
  await textOf('.cm-executionLine').toBe('debugger;');
  await page.locator('.cm-lineNumbers .cm-gutterElement', { hasText: /^8$/ }).click();
  await textOf('.breakpoint-item').toContain('sum += price;');
  await page.keyboard.press('F8');
  await textOf('.call-frame-location').toBe('cart.ts:8\ncart.ts:14');
  await page.keyboard.press('F8');
  await textOf('.object-properties-section .name-and-value').toMatch(/price:\s*40[\s\S]*sum:\s*3/);
  await page.keyboard.press('Shift+F11');
  await textOf('.call-frame-location').toMatch(/^cart\.[jt]s:\d+$/);

  await page.getByRole('tab', { name: 'Console' }).first().click();
  await page.locator('#console-prompt .cm-content').pressSequentially('total([{ price: 7 }]) * 6');
  await page.keyboard.press('Enter');
  await textOf('.console-message-text').toMatch(/items[\s\S]*total 43[\s\S]*42/);
  await textOf('.console-object-preview').toContain('{count: 2}');
  await browser.close();
  expect(await ended).toMatchObject({ status: 0, stdout: 'items { count: 2 }\ntotal 43\n' });
});
