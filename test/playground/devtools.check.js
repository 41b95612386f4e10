import { join } from 'node:path';
import { expect, test } from 'vitest';
import { spinner } from '../profiler/profiles.js';
import { chromium } from '../support/browsers.js';
import { minirt } from '../support/cli.js';
import { projectWith } from '../support/project.js';

test("a profile opens in Chromium's DevTools, with its functions, their places and the host's time", async (context) => {
  const script = `\n${spinner('busy', 200)}\nbusy();\nrequire('crypto').pbkdf2Sync('a', 'b', 4e5, 32, 'sha256');\nbusy();`;
  const cwd = projectWith(context, { 'slow.js': script });
  await minirt(['--cpu-prof', '--cpu-prof-name=slow.cpuprofile', 'slow.js'], { cwd });
  const browser = await chromium();
  context.onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.setViewport({ width: 1300, height: 1000 });
  await page.goto('devtools://devtools/bundled/js_app.html?panel=timeline');
  await (await page.waitForSelector('>>> #tab-timeline')).click();
  await (await page.waitForSelector('>>> .timeline input[type=file]')).uploadFile(join(cwd, 'slow.cpuprofile'));
  // A click is lost if it comes while the panel is still being laid out.
  async function rows() {
    await (await page.waitForSelector('>>> [role=tab][aria-label="Bottom-up"]', { visible: true })).click();
    return page.$$eval('>>> .data-grid-data-grid-node', (all) => all.map(({ textContent }) => textContent));
  }
  await expect
    .poll(rows, { interval: 600, timeout: 20_000 })
    .toContainEqual(expect.stringMatching(/busy.*slow\.js:2:1$/));
  expect(await rows()).toContainEqual(expect.stringContaining('host: crypto.'));
});
