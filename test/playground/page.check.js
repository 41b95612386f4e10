/** Drives the built page as a static host would serve it, and the development server that `npm run playground` starts. */
import { fileURLToPath } from 'node:url';
import { deflateSync } from 'node:zlib';
import * as vite from 'vite';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { chromium, firefox } from '../support/browsers.js';
import { Visitor } from './visitor.js';

const config = { root: fileURLToPath(new URL('../../tools/playground', import.meta.url)), logLevel: 'error' };
let built;

async function staticPage() {
  built ??= vite.build(config);
  await built;
  return vite.preview({ ...config, preview: { port: 0, headers: {} } });
}
const developmentServer = async () => (await vite.createServer({ ...config, server: { port: 0 } })).listen();

const ORDER = '1. main script\n2. next tick\n3. promise\n4. I/O callback\n5. immediate\n6. timer\n';
const hashOf = (text) => `#code=${deflateSync(text).toString('base64url')}`;

describe.each([
  ['the static page in Chromium', staticPage, chromium],
  ['the static page in Firefox', staticPage, firefox],
  ['the development server in Chromium', developmentServer, chromium],
  ['the development server in Firefox', developmentServer, firefox],
])('%s', (_, serve, launch) => {
  let browser, page, visitor, address;

  beforeAll(async () => {
    const server = await serve();
    browser = await launch();
    page = await browser.newPage();
    visitor = new Visitor(page);
    address = server.resolvedUrls.local[0];
    await page.goto(address);
    return () => Promise.all([browser.close(), server.close()]);
  });

  async function forgetAll() {
    await page.evaluate(() => localStorage.clear());
    await page.goto('about:blank');
  }

  beforeEach(async () => {
    await forgetAll();
    await page.setViewport({ width: 1200, height: 900 });
    await page.goto(address);
    await visitor.ending();
    return () => expect(visitor.errors.splice(0)).toEqual([]);
  });

  async function reload() {
    await page.reload();
    await visitor.waitForText('#status', 'Press Run');
  }

  test('opens on the order of the event loop, with each callback under its phase', async () => {
    expect(await visitor.ending()).toEqual({ status: 'Exited with code 0', output: ORDER });
    expect(await visitor.texts('#boot li.boot .name')).toEqual(['restore the heap image', 'start the process']);
    for (let round = 0; round < 10; round++) {
      const rows = await visitor.texts('#loop li:is(.phase, .callback) .label');
      expect(rows).toEqual([
        'main script',
        'nextTickmain.js:11',
        'promise reactionmain.js:10',
        'poll phase',
        'I/O request in fsmain.js:4',
        'check phase',
        'setImmediatemain.js:7',
        'timers phase',
        'setTimeout 20 msmain.js:6',
        'beforeExit',
        'exit',
      ]);
      await visitor.run();
    }
  });

  test('the other examples do what they say', async () => {
    expect((await visitor.example('Files')).output).toContain("'cities.csv.gz'");
    const { output } = await visitor.example('A host function');
    expect(output).toMatch(/price: 3\.5.*The shop has no coffee.*undefined/s);
    expect(await visitor.texts('#loop .name')).toContain('answer from the page');
    expect(await visitor.text('main')).not.toContain('host:');
    expect(await visitor.example('A loop hitting its limit')).toEqual({
      status: 'Out of time',
      output: expect.stringMatching(/^Spinning\n.*1000 ms/),
    });
    expect((await visitor.texts('#flame .script')).join()).toContain('main.js:2');
  });

  test('the flame chart has each function under its caller, and zooms', async () => {
    await visitor.example('A slow function');
    const topOf = (name) => page.$eval(`#flame [title^="${name} "]`, (bar) => bar.offsetTop);
    expect(await topOf('isPrime')).toBeGreaterThan(await topOf('listPrimes'));
    await page.click('#flame [title^="listPrimes main.js:9"]');
    expect(await visitor.text('#flame-summary')).toMatch(/^listPrimes: /);
    await page.click('#zoom-out');
    expect(await visitor.text('#flame-summary')).toMatch(/^[\d.]+ ms$/);
    const { nodes } = await page.$eval('#download', async ({ href }) => (await fetch(href)).json());
    expect(nodes.map(({ callFrame }) => callFrame.functionName)).toContain('isPrime');
  });

  test('a spinning guest can be stopped, and the next one runs', async () => {
    await visitor.fill('#timeMs', '600000');
    await visitor.write('console.log("spinning"); for (;;);');
    await page.click('#run');
    await visitor.waitForText('#output', 'spinning');
    await page.click('#stop');
    expect(await visitor.ending()).toEqual({ status: 'Stopped', output: 'spinning\n' });
    await visitor.write('process.exitCode = 3');
    await visitor.press('Enter', 'Control');
    expect((await visitor.ending()).status).toBe('Exited with code 3');
  });

  test.each([
    ['const a = []; for (;;) a.push(Buffer.alloc(1e6))', 'Out of memory', 'memory limit of 64 MB'],
    ['for (;;) console.log("a".repeat(999)), console.error(1)', 'Too much output', 'output limit of 4 MB'],
    ['require("child_process").execSync("ls")', 'Exited with code 1', 'The playground does not allow it'],
    ['fetch("ADDRESS")', 'Exited with code 1', 'The playground does not allow it'],
  ])("%s fails in the page's words", async (code, status, words) => {
    const ending = await visitor.run(code.replace('ADDRESS', address));
    expect(ending).toEqual({ status, output: expect.stringContaining(words) });
    expect(ending.output).not.toMatch(/limits\.|option/);
  });

  test('an error after 20,000 lines is in view', async () => {
    const { output } = await visitor.run(`for (let line = 1; line <= 20000; line++) console.log(line, '.'.repeat(70));
      Error.stackTraceLimit = 50;
      (function down(depth) { if (depth === 0) throw new Error('\\x1b[1mthe end\\x1b[22m'); down(depth - 1); })(50);`);
    expect(output).toMatch(/^1 \.+\n.*The middle of the output is not shown\..*\n20000 \..*Error: the end/s);
    expect(await visitor.areInView('#output .stderr[style*="bold"]')).toEqual([true]);
  });

  test('colours are shown, and other escape codes are not', async () => {
    const { output } = await visitor.run(`console.log(require('util').styleText('red', 'red'), { yellow: 1 });
      for (const part of ['\\x1b[2K\\x1b[38;2;1;', '2;3mown', '\\x1b[m plain\\x1b]0;title\\x07']) process.stdout.write(part);`);
    expect(output).toBe('red { yellow: 1 }\nown plain');
    const coloured = await page.$$eval('#output [style*="color"]', (spans) =>
      spans.map((span) => `${span.textContent} ${getComputedStyle(span).color}`),
    );
    expect(coloured).toEqual(['red rgb(239, 129, 137)', '1 rgb(229, 192, 123)', 'own rgb(1, 2, 3)']);
  });

  test('files can be added and deleted, and their names and output stay text', async () => {
    const markup = '<img src=x onerror=alert(1)>';
    await visitor.write(`require('./${markup}.js')`);
    await visitor.addFile(`${markup}.js`);
    const code = `setImmediate(() => { console.log('${markup}'); throw new Error('${markup}'); })`;
    expect((await visitor.run(code)).output).toContain(`Error: ${markup}`);
    expect(await page.$('img[onerror]')).toBe(null);
    await page.click(`[aria-label="Delete ${markup}.js"]`);
    expect((await visitor.run()).output).toContain('Cannot find module');
  });

  test('a name is tidied or refused, and never replaces a file', async () => {
    for (const name of ['./main.js', '/app/step.js', 'util.js ', ' lib \\ a.js']) await visitor.addFile(name);
    for (const name of ['..', '.', '../main.js', ' ', 'lib', 'lib/', 'main.js/inner.js', 'x'.repeat(101)]) {
      await visitor.addFile(name);
      expect(await visitor.text('#notice'), name).not.toBe('');
    }
    expect(await visitor.tabs).toEqual(['main.js', 'step.js', 'util.js', 'lib/a.js']);
    expect((await visitor.run()).output).toBe(ORDER);
  });

  test('a file can be renamed, but not over another', async () => {
    await visitor.rename('./step.js');
    expect(await visitor.text('#notice')).toBe('There is already a file called step.js.');
    await page.keyboard.press('Escape');
    await visitor.rename('other.js', 'Escape');
    expect(await visitor.tabs).toEqual(['main.js', 'step.js']);
    await visitor.rename('main.ts');
    expect((await visitor.run('const name: string = __filename; console.log(name);')).output).toBe('/app/main.ts\n');
    await reload();
    expect(await visitor.tabs).toEqual(['main.ts', 'step.js']);
  });

  test('work is kept through a reload and a change of example, until it is reset', async () => {
    await visitor.example('Files');
    await visitor.write("console.log((await import('./é.mjs')).default)");
    await visitor.addFile('é.mjs');
    await visitor.write("export default 'kept ✓'");
    await visitor.fill('#timeMs', '1234');
    await reload();
    expect(await visitor.example('Event-loop order')).toMatchObject({ output: ORDER });
    await page.select('#examples', 'Files');
    expect((await visitor.run()).output).toBe('kept ✓\n');
    expect(await page.$eval('#timeMs', ({ value }) => value)).toBe('1234');
    await page.click('#reset');
    await visitor.waitForText('#output', 'cities.csv.gz');
  });

  test("a link's code waits for Run, even after a reload, and replaces nobody's work", async () => {
    await visitor.addFile('more.js');
    await visitor.write("module.exports = 'shared ✓'");
    await visitor.addFile('main.js');
    await visitor.write("console.log(require('./more.js'))");
    await page.click('#share');
    const link = await (await page.waitForSelector('#link')).evaluate(({ value }) => value);
    await forgetAll();
    await page.goto(address);
    await visitor.ending();
    await visitor.write('console.log("mine")');
    await page.goto('about:blank');
    await page.goto(link);
    await visitor.waitForText('#notice', 'came from a link');
    expect(await visitor.text('#status')).toBe('Press Run');
    await reload();
    expect((await visitor.run()).output).toBe('shared ✓\n');
    await page.select('#examples', 'Event-loop order');
    expect((await visitor.run()).output).toBe('mine\n');
  });

  test('links and kept work of version 1 open', async () => {
    const sample =
      '{"version":1,"files":[["a.js","console.log(1)"]],"limits":{"timeMs":99999,"memoryMb":32,"outputMb":1}}';
    await page.evaluate((text) => localStorage.setItem('minirt project: Event-loop order', text), sample);
    await reload();
    expect((await visitor.run()).output).toBe('1\n');
    await page.evaluate((hash) => location.assign(hash), hashOf(sample.replace('(1)', '(2)')));
    await visitor.waitForText('#notice', 'came from a link');
    expect((await visitor.run()).output).toBe('2\n');
  });

  test('a bad link is explained', async () => {
    const project = (files, version = 1) => hashOf(JSON.stringify({ version, files, limits: {} }));
    for (const [hash, words] of [
      [project([['a.js', 'text']]).slice(0, -9), 'cut short or damaged'],
      [project([['../a.js', '']]), '".."'],
      [project([['a.js', ' '.repeat(5e6)]]), '1 MB'],
      [project([['a.js', '']], 2), 'later version'],
    ]) {
      await page.evaluate((hash) => location.assign(hash), hash);
      await visitor.waitForText('#notice', words);
      expect(await visitor.tabs).toEqual(['main.js', 'step.js']);
    }
  });

  test("at 390 px the open tab and the rows' lines are in view", async () => {
    await page.setViewport({ width: 390, height: 800 });
    await visitor.write("require('./a-rather-long-name.js')");
    for (const name of ['third.js', 'fourth.js', 'a-rather-long-name.js']) await visitor.addFile(name);
    await visitor.run(`${'\n'.repeat(120)}require('fs').stat('.', () => setTimeout(() => {}, 100));`);
    expect(await visitor.areInView('#tabs [aria-current]')).toEqual([true, true, true, true, true]);
    expect(await visitor.texts('#loop .line:not(:empty)')).toContain(':121');
    expect(await visitor.areInView('#loop .line:not(:empty)')).not.toContain(false);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
  });
});
