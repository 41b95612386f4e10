/** Drives the built page as a static host would serve it, and the development server that `npm run playground` starts. */
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright';
import * as vite from 'vite';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { chromiumOptions } from '../support/chromium.js';

const config = { root: fileURLToPath(new URL('../../tools/playground', import.meta.url)), logLevel: 'error' };
const SERVERS = {
  async 'the static page'() {
    await vite.build(config);
    return vite.preview({ ...config, preview: { port: 0, headers: {} } });
  },
  'the development server': async () => (await vite.createServer({ ...config, server: { port: 0 } })).listen(),
};

describe.each(Object.entries(SERVERS))('%s', (_, serve) => {
  let page;
  const pageErrors = [];

  beforeAll(async () => {
    const [server, browser] = await Promise.all([serve(), chromium.launch(chromiumOptions())]);
    page = await browser.newPage();
    page.on('pageerror', (error) => pageErrors.push(error)).on('dialog', (dialog) => dialog.accept());
    await page.goto(server.resolvedUrls.local[0]);
    return () => Promise.all([browser.close(), server.close()]);
  });

  beforeEach(async () => {
    await page.reload();
    await ending();
    return () => expect(pageErrors).toEqual([]);
  });

  async function ending() {
    const status = await page.locator('#status:is(.passed, .failed)').textContent();
    return { status, output: await page.textContent('#output') };
  }

  async function example(label) {
    await page.selectOption('#examples', { label });
    return ending();
  }

  async function type(code) {
    await page.click('.cm-content');
    await page.keyboard.press('ControlOrMeta+A');
    await page.keyboard.insertText(code);
  }

  test('opens on the order of the event loop, with both timelines', async () => {
    const output = '1. main script\n2. next tick\n3. promise\n4. I/O callback\n5. immediate\n6. timer\n';
    expect(await ending()).toEqual({ status: 'Exited with code 0', output });
    expect(await page.locator('#boot li.boot').count()).toBeGreaterThan(0);
    expect((await page.locator('#loop li.phase .name').allTextContents()).join()).toMatch(/poll.*check.*timers/);
  });

  test('the other examples do what they say', async () => {
    expect((await example('Files')).output).toContain("'cities.csv.gz'");
    expect((await example('A host function')).output).toMatch(/price: 3\.5.*The shop has no coffee.*undefined/s);
    const limited = await example('A loop hitting its limit');
    expect(limited).toEqual({ status: 'ERR_MINIRT_TIME_LIMIT', output: expect.stringMatching(/^Spinning\n.*1000 ms/) });
  });

  test('a spinning guest can be stopped, and the next one runs', async () => {
    await page.fill('#timeMs', '600000');
    await type('console.log("spinning"); for (;;);');
    await page.click('#run');
    await page.locator('#output', { hasText: 'spinning' }).waitFor();
    await page.click('#stop');
    expect(await ending()).toEqual({ status: 'Stopped', output: 'spinning\n' });
    await type('process.exitCode = 3');
    await page.keyboard.press('ControlOrMeta+Enter');
    expect((await ending()).status).toBe('Exited with code 3');
  });

  test.each([
    ['const a = []; for (;;) a.push(Buffer.alloc(1e6))', 'ERR_MINIRT_MEMORY_LIMIT'],
    ['for (;;) console.log("a".repeat(999)), console.error(1)', 'ERR_MINIRT_OUTPUT_LIMIT'],
  ])('%s ends at its limit', async (code, status) => {
    await type(code);
    await page.click('#run');
    expect((await ending()).status).toBe(status);
  });

  test('files can be added and deleted, and their names and output stay text', async () => {
    const markup = '<img src=x onerror=alert(1)>';
    await type(`require('./${markup}.js')`);
    await page.fill('#file-name', `${markup}.js`);
    await page.keyboard.press('Enter');
    await type(`setImmediate(() => { console.log('${markup}'); throw new Error('${markup}'); })`);
    await page.click('#run');
    expect((await ending()).output).toContain(`Error: ${markup}`);
    expect(await page.locator('img[onerror]').count()).toBe(0);
    await page.getByLabel(`Delete ${markup}.js`).click();
    await page.click('#run');
    expect((await ending()).output).toContain('Cannot find module');
  });
});
