import { describe, expect, test } from 'vitest';
import { connect, debugging, startInspected } from '../support/debugging.js';

const SUMS = `const base = 10;
function add(a, b) {
  const sum = a + b;
  return sum + base;
}
let total = 0;
for (let i = 0; i < 3; i++) {
  if (i === 1)
    continue;
  total = add(total, i);
}
console.log(total);
`;

describe.concurrent('a debugger', () => {
  test('pauses at a debugger statement', async (context) => {
    const code = `if (false) debugger;\nif (true)\n debugger\neval('1;\\n\\n\\n\\ndebugger');\nnew Function('debugger')()`;
    const session = await debugging(context, { 'main.js': code });
    expect(session.pause.reason).toBe('Break on start');
    await session.send('Debugger.resume');
    expect((await session.finish()).status).toBe(0);
    expect(await (await debugging(context, { 'main.js': `0;\n${code}` })).trail('resume')).toBe(':4 :5 anonymous:3');
  });

  test('steps over, into and out', async (context) => {
    const session = await debugging(context, { 'main.js': SUMS });
    const steps = 'Over Over Over Over Over Into Over Over Over Over Over Over Over Over Over Over Into Out'.split(' ');
    const places = [];
    for (const step of steps) places.push(await session.go(`step${step}`));
    expect(places.join(' ')).toBe(':6 :7 :7 :8 :10 add:3 add:4 add:4 :7 :7 :8 :9 :7 :7 :8 :10 add:3 :7');
    expect(
      await session.go('continueToLocation', {
        location: { ...session.pause.callFrames[0].location, lineNumber: 11, columnNumber: 0 },
      }),
    ).toBe(':12');
    expect((await session.finish()).stdout).toBe('22\n');
  });

  test('stops at a breakpoint when its condition holds, and can change a variable', async (context) => {
    const session = await debugging(context, { 'main.js': SUMS });
    const { breakpointId, locations } = await session.breakAt('main.js', 4, 'b === 2');
    await session.breakAt('main.js', 3, 'missing.property');
    expect(locations).toMatchObject([{ lineNumber: 3, columnNumber: 2 }]);
    expect(await session.go('resume')).toBe('add:4');
    expect(session.pause.hitBreakpoints).toEqual([breakpointId]);
    expect(await session.scopes()).toEqual([
      ['local', { a: 10, b: 2, sum: 12 }],
      ['closure', { base: 10, total: 10 }],
    ]);
    expect(await session.evaluate('[i, total]', 1)).toEqual([2, 10]);
    expect(await session.evaluate('sum = 1')).toBe('TypeError: Assignment to constant variable.');
    expect(await session.evaluate('add(a++, 0) + a')).toBe(31);
    await session.send('Debugger.setVariableValue', {
      callFrameId: '0',
      scopeNumber: 0,
      variableName: 'sum',
      newValue: { value: 90 },
    });
    expect((await session.finish()).stdout).toBe('100\n');
  });

  test('tells variables of one name apart, and sees private fields', async (context) => {
    const code = `const name = 'outer', shared = 1;
      exports.read = () => shared;
      class Box {
        #size = 3;
        open(name, { deep } = { deep: name }) {
          { let name = 'skipped'; }
          try { throw 'caught'; } catch (name) {
            return () => { let name = 'block'; { const name = 'inner'; debugger; } return [this, deep]; };
          }
        }
      }
      setTimeout(new Box().open('argument'));`;
    const session = await debugging(context, { 'main.js': code });
    await session.go('resume');
    expect((await session.scopes()).filter(([, variables]) => Object.keys(variables).length > 0)).toEqual([
      ['block', { name: 'inner' }],
      ['local', { name: 'block' }],
      ['closure', { deep: 'argument' }],
      ['closure', { shared: 1 }],
    ]);
    expect(await session.evaluate('[name, this.#size, shared, "#size"]')).toEqual(['inner', 3, 1, '#size']);
    const { privateProperties } = await session.send('Runtime.getProperties', session.pause.callFrames[0].this);
    expect(privateProperties).toMatchObject([{ name: '#size', value: { value: 3 } }]);
  });

  test('follows modules, TypeScript and await, in files as editors save them', async (context) => {
    const session = await debugging(context, {
      'a b.mjs': `\ufeffimport { twice } from './é.mts';\r\nconst face = '😀'; const found = await twice(2);\r\nconsole.log(found);\r\n`,
      'é.mts': `export async function twice(n: number): Promise<number> {\n  await new Promise((done) => setTimeout(done));\n  const result: number = n * 2;\n  return result;\n}\n`,
    });
    await session.breakAt('%C3%A9.mts', 2);
    const { scriptId } = session.events.find(({ params }) => params.url?.endsWith('/a%20b.mjs')).params;
    const { locations } = await session.send('Debugger.getPossibleBreakpoints', {
      start: { scriptId, lineNumber: 1 },
      end: { scriptId, lineNumber: 2 },
    });
    expect(locations.map(({ columnNumber }) => columnNumber)).toEqual([13, 33]);
    expect([await session.go('resume'), await session.go('stepOver')]).toEqual(['twice:2', 'twice:3']);
    expect(session.pause.asyncStackTrace.callFrames).toMatchObject([{ scriptId, lineNumber: 1 }]);
    expect(await session.go('stepOut')).toBe(':3');
    expect(await session.scopes()).toEqual([['module', { face: '😀', found: 4 }]]);
  });

  test.for([
    ['all', ':2 :3 :4 fail:1 fail:1 fail:1'],
    ['caught', ':2 :3 :4 fail:1 fail:1'],
    ['uncaught', 'fail:1'],
  ])('pauses on %s exceptions, once for each', async ([state, trail], context) => {
    const code = `async function fail() { await 0; throw new Error('late'); }
      try { try { null.x; } finally { 0; } } catch {}
      try { (await import('node:fs')).readFileSync('missing'); } catch {}
      Promise.reject(1).catch(() => {});
      try { await fail(); } catch {}
      await new Promise((done) => { const failing = fail(); failing.then(done).catch(() => done()); });
      await fail();`;
    const session = await debugging(context, { 'main.mjs': code });
    await session.send('Debugger.setPauseOnExceptions', { state });
    expect(await session.trail('resume')).toBe(trail);
    expect((await session.next('Runtime.exceptionThrown')).exceptionDetails.exception.description).toMatch(
      /^Error: late/,
    );
    expect((await session.finish()).status).toBe(1);
  });

  test('passes by the scripts that it is told to', async (context) => {
    const session = await debugging(context, {
      'main.js': `const each = require('each');\neach(() => {\n  Date.now();\n});\n`,
      'node_modules/each.js': 'debugger;\nmodule.exports = (callback) => {\n  callback();\n};',
    });
    await session.send('Debugger.setBlackboxPatterns', { patterns: ['/node_modules/'] });
    expect(await session.trail('stepInto')).toBe(':2 :3 :4 :5');
  });

  test.for(['let n = 0;\nconst next = () => n++;\nwhile (!globalThis.isDone) next();', 'for (;;);'])(
    'interrupts a hot loop: %j',
    async (loop, context) => {
      const { url, child } = await startInspected(context, { 'main.js': `console.log(1);\n${loop}` }, [
        '--inspect=0',
        'main.js',
      ]);
      const client = await connect(url);
      expect((await client.send('Runtime.evaluate', { expression: 'process.pid' })).result.value).toBe(child.pid);
      await client.send('Debugger.enable');
      await client.send('Debugger.pause');
      expect((await client.next('Debugger.paused')).callFrames.at(-1).url).toMatch(/main\.js$/);
      if (!loop.includes('next')) return;
      await client.send('Debugger.setBreakpointByUrl', { urlRegex: 'main', lineNumber: 2, columnNumber: 19 });
      await client.send('Debugger.resume');
      expect((await client.next('Debugger.paused')).callFrames[0].functionName).toBe('next');
    },
  );

  test('has the console, and evaluates what is being typed only if that is harmless', async (context) => {
    const session = await debugging(context, {
      'main.js': `0;\nconsole.warn('%d', new Map([[1, { a: 2 }]]));\ndebugger;`,
    });
    await session.go('resume');
    expect(await session.next('Runtime.consoleAPICalled')).toMatchObject({
      type: 'warning',
      args: [{ value: '%d' }, { description: 'Map(1)', preview: { entries: [{ key: { description: '1' } }] } }],
      stackTrace: { callFrames: [{ lineNumber: 1, columnNumber: 8 }] },
    });
    const typed = async (expression) =>
      (await session.send('Runtime.evaluate', { expression, throwOnSideEffect: true })).result;
    expect((await typed('process.argv.length * 2 === 4')).value).toBe(true);
    for (const code of ['process.exit()', 'a = 1', 'delete globalThis.process', 'process.exit?.()', 'process.exit``'])
      expect((await typed(code)).className).toBe('EvalError');
    const entered = (expression) =>
      session.send('Runtime.evaluate', { expression, replMode: true, includeCommandLineAPI: true });
    await entered('const sep = 1');
    await entered('const sep = require("path").posix.sep');
    expect((await entered('sep')).result.value).toBe('/');
  });

  test('does not pause in what a client evaluates quietly, and names a method by its property', async (context) => {
    const code =
      'globalThis.shop = {};\nshop.open = function () {\n  debugger;\n};\nsetInterval(() => {}, 1000);\nconsole.log(1);';
    const session = await debugging(context, { 'main.js': code });
    await session.send('Debugger.setPauseOnExceptions', { state: 'all' });
    await session.send('Debugger.resume');
    await session.next('Runtime.consoleAPICalled');
    const evaluate = (expression, options) => session.send('Runtime.evaluate', { expression, ...options });
    for (const options of [{ silent: true }, { throwOnSideEffect: true }]) {
      const { description } = (await evaluate('missing', options)).result;
      expect(description).toBe('ReferenceError: missing is not defined\n    at <anonymous>:1:1');
    }
    await evaluate('shop.open()', { disableBreaks: true });
    const answer = evaluate('shop.open()', { silent: true });
    expect((await session.next('Debugger.paused')).callFrames[0].functionName).toBe('open');
    await session.send('Debugger.resume');
    await answer;
  });

  test('can come after the program has loaded', async (context) => {
    const files = {
      'main.js': `const { half } = require('./half.js');\nrequire('inspector').open(0, undefined, true);\ndebugger;\nhalf(8);`,
      'half.js': 'const by = 2;\nexports.half = (n) => {\n  return n / by;\n};',
    };
    const client = await connect((await startInspected(context, files, ['main.js'])).url);
    await client.send('Debugger.enable');
    await client.send('Debugger.setBreakpointByUrl', { urlRegex: 'half', lineNumber: 2 });
    await client.send('Runtime.runIfWaitingForDebugger');
    expect((await client.next('Debugger.paused')).callFrames[0].location.lineNumber).toBe(2);
    await client.send('Debugger.resume');
    const [{ callFrameId, location }] = (await client.next('Debugger.paused')).callFrames;
    expect(
      (await client.send('Debugger.evaluateOnCallFrame', { callFrameId, expression: 'n + by' })).result.value,
    ).toBe(10);
    expect((await client.send('Debugger.getScriptSource', location)).scriptSource).toBe(files['half.js']);
  });
});
