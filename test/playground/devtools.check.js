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
  await (await page.waitForSelector('>>> [role=tab][aria-label="Bottom-up"]', { visible: true })).click();
  await page.waitForSelector('>>> .activity-name');
  const rows = await page.$$eval('>>> .data-grid-data-grid-node', (all) => all.map(({ textContent }) => textContent));
  expect(rows).toContainEqual(expect.stringMatching(/busy.*slow\.js:2:1$/));
  expect(rows).toContainEqual(expect.stringContaining('host: crypto.'));
});
