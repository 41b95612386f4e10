import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { inBothModes } from '../support/sandbox.js';
import { seeded } from '../support/values.js';

const LIBRARY = new URL('../../dist/index.js', import.meta.url);

async function printedOnHost(script, env) {
  const args = ['--input-type=module', '-e', script];
  return JSON.parse((await promisify(execFile)(process.execPath, args, { env: { ...process.env, ...env } })).stdout);
}

test("a sandbox learns nothing of its host's zone or locale", async () => {
  const probe = `[
    String(new Date(0)), new Date(2020, 5, 1).getTime(), Date.parse('May 1 2020'), Date.parse('2020-05-01T10:00'),
    new Date(0).toLocaleString(), new Date(0).toLocaleString('xx'), 1234.5.toLocaleString(), 1234.5.toLocaleString('und'),
    'I'.toLocaleLowerCase(), 'i'.toLocaleUpperCase([]), 'ı'.localeCompare('j'), new Intl.Locale('und').maximize().baseName,
    ...['Collator', 'DateTimeFormat', 'ListFormat', 'NumberFormat', 'PluralRules', 'RelativeTimeFormat', 'Segmenter']
      .flatMap((name) => [undefined, 'xx'].map((locale) => new Intl[name](locale).resolvedOptions())),
  ]`;
  const script = `import { run } from '${LIBRARY}';
    console.log(JSON.stringify({ host: ${probe}, guest: (await run(${JSON.stringify(probe)})).value }))`;
  const [plain, foreign] = await Promise.all([
    printedOnHost(script, { TZ: 'UTC', LC_ALL: 'en_US.UTF-8' }),
    printedOnHost(script, { TZ: 'Asia/Istanbul', LC_ALL: 'tr_TR.UTF-8' }),
  ]);
  expect(foreign.host).not.toEqual(plain.host);
  expect(foreign.guest).toEqual(plain.guest);
  expect(foreign.guest.slice(0, 12)).toEqual(plain.host.slice(0, 12));
});

inBothModes('local time and Intl', ({ resultOf, failureOf }) => {
  test.each(['America/New_York', 'Australia/Lord_Howe', 'Africa/Casablanca'])(
    '%s keeps time as Node does',
    async (timeZone) => {
      const { below, pick } = seeded(12);
      const days = Array.from({ length: 1500 }, () => [
        1990 + below(35),
        pick([2, 3, 9, 10]),
        1 + below(31),
        below(4),
        15,
      ]);
      const probe = `${JSON.stringify(days)}.map((fields) => {
      const date = new Date(...fields);
      const reread = Date.parse(date.toDateString() + ' 2:30');
      return [date.getTime(), date.getHours(), date.getTimezoneOffset() + 0, reread, date.setDate(date.getDate() + 7)];
    })`;
      const [guest, host] = await Promise.all([
        resultOf(probe, { timeZone }),
        printedOnHost(`console.log(JSON.stringify(${probe}))`, { TZ: timeZone }),
      ]);
      expect(guest).toEqual(host);
    },
  );

  test('an unknown zone is refused by name', async () => {
    expect((await failureOf('1', { timeZone: 'Mars/Olympus' })).message).toContain('timeZone');
  });

  test.each([
    `new Intl.ListFormat().format(Array(1e5).fill('a'))`,
    `new Intl.NumberFormat().format('9'.repeat(1e6))`,
    `new Intl.NumberFormat(Array(1e4).fill('en'))`,
    `('a' + '\\u0301\\u0316'.repeat(1e6)).localeCompare('a\\u0316')`,
    `[...new Intl.Segmenter('en', { granularity: 'word' }).segment('a'.repeat(1e7))]`,
    `(1n << 1000000n).toLocaleString()`,
  ])('%s is refused', async (code) => {
    expect(await resultOf(`try { ${code} } catch (error) { error.code }`, { limits: { timeMs: 20_000 } })).toBe(
      'ERR_OUT_OF_RANGE',
    );
  });

  test.each([
    `for (let index = 0; ; index++) new Intl.DateTimeFormat('en-x-' + index).format(0)`,
    `const text = 'ä'.repeat(5e6); for (;;) text.localeCompare(text + 'b')`,
    `for (const _ of new Intl.Segmenter().segment('a'.repeat(2e7)));`,
    `const text = '['.repeat(1e3) + '1,'.repeat(1e5); for (;;) try { JSON.parse(text) } catch {}`,
  ])('the time limit ends %s', async (code) => {
    expect((await failureOf(code, { limits: { timeMs: 100 } })).code).toBe('ERR_MINIRT_TIME_LIMIT');
  });
});
