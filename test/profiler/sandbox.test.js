import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { pause, resume } from '../../dist/index.js';
import { inBothModes, rejectionOf } from '../support/sandbox.js';
import { chainsOf, hitsOf, nodesNamed, spinner } from './profiles.js';

const STUCK = 'function stuck() {\n  for (let x = 0; ; ) x++;\n}';

function block(ms) {
  for (const end = performance.now() + ms; performance.now() < end; );
}

inBothModes('profile', ({ thread, run, open, failureOf }) => {
  test('a run has one only if it asks, with its file and the time in each host function', async () => {
    const globals = { db: { query: () => block(10) }, fetchUser: () => sleep(15) };
    const code = `${spinner('work', 5)}\nfunction ask() { db.query(); }\nwork(); ask(); await fetchUser(); 7`;
    const { value, profile } = await run(code, { globals, profile: true, filename: 'plugin.js' });
    expect(value).toBe(7);
    expect(nodesNamed(profile, 'work')[0].callFrame).toMatchObject({
      url: 'plugin.js',
      lineNumber: 0,
      columnNumber: 0,
    });
    expect(chainsOf(profile)).toEqual(
      expect.arrayContaining([expect.stringMatching(/ask > host: query\(\)$/), 'host: fetchUser() (waiting)']),
    );
    expect(await run('7')).not.toHaveProperty('profile');
  });

  test('an error has it, at a limit as after a throw, and the guest cannot put its own there', async () => {
    const limited = await failureOf(`${STUCK} stuck()`, { profile: true, limits: { timeMs: 300 } });
    expect(limited.code).toBe('ERR_MINIRT_TIME_LIMIT');
    expect(hitsOf(limited.profile, 'stuck')).toBeGreaterThan(0);
    expect(Object.keys(limited)).not.toContain('profile');
    const code = `${spinner('work', 5)} work(); throw Object.assign(new Error(), { profile: 'forged' })`;
    expect(hitsOf((await failureOf(code, { profile: true })).profile, 'work')).toBeGreaterThan(0);
  });

  test('each cell has its own, also one that is undone', async () => {
    const box = await open();
    const first = await box.run(`${spinner('one', 5)} ${spinner('two', 5)} ${STUCK} one()`, { profile: true });
    const failed = await rejectionOf(box.run('stuck()', { profile: true, limits: { timeMs: 100 } }));
    const second = await box.run('two()', { profile: true });
    const seen = ({ profile }) => ['one', 'stuck', 'two'].filter((name) => hitsOf(profile, name) > 0);
    expect([first, failed, second].map(seen)).toEqual([['one'], ['stuck'], ['two']]);
    expect(await box.run('two()')).not.toHaveProperty('profile');
  });

  test('calls that overlap each have their own span, and one that fails alone has it too', async () => {
    const box = await open();
    const { early, hang, quick } = await box.eval(`${spinner('work', 5)}
      ({ early: () => (work(), new Promise((resolve) => { globalThis.go = resolve; })), hang: () => new Promise(() => {}), quick: () => go() })`);
    const waiting = box.call(early, [], { profile: true });
    const failed = await rejectionOf(box.call(hang, [], { profile: true, limits: { timeMs: 50 } }));
    expect([hitsOf(failed.profile, 'work'), hitsOf(failed.profile, '(idle)') > 0]).toEqual([0, true]);
    expect(chainsOf((await box.call(quick, [], { profile: true })).profile).length).toBeGreaterThan(1);
    expect(hitsOf((await waiting).profile, 'work')).toBeGreaterThan(0);
  });

  test("the sandbox's option is for every call that does not say", async () => {
    const box = await open({
      profile: true,
      files: { 'a b.js': `${spinner('work', 5)} work()` },
      limits: { timeMs: 500 },
    });
    expect(nodesNamed((await box.runFile('a b.js')).profile, 'work')[0].callFrame.url).toBe('file:///app/a%20b.js');
    expect(await box.run('1')).toHaveProperty('profile');
    expect(await box.run('1', { profile: false })).not.toHaveProperty('profile');
    expect(await box.eval('1')).toBe(1);
    expect(hitsOf((await rejectionOf(box.eval(`${STUCK} stuck()`))).profile, 'stuck')).toBeGreaterThan(0);
  });

  test('a durable run has one when it pauses, and when it ends', async () => {
    const globals = { unused() {}, approve: () => pause(), query: () => block(10) };
    const code = `${spinner('work', 5)} query(); await approve(); query(); 1`;
    const first = await run(code, { globals, durable: true, profile: true });
    expect(hitsOf(first.profile, 'host: query()')).toBeGreaterThan(0);
    const { query, approve, unused } = globals;
    const answers = { [first.paused[0].id]: true };
    const last = await resume(first.state, { thread, globals: { query, approve, unused }, answers, profile: true });
    expect(hitsOf(last.profile, 'host: query()')).toBeGreaterThan(0);
  });
});
