import { describe, expect, test } from 'vitest';
import { minirt } from '../support/cli.js';

/** Runs `program`, and parses the JSON that it prints. */
async function resultOf(program, ...flags) {
  const { stdout, stderr } = await minirt([...flags, '-e', program]);
  expect(stderr).toBe('');
  return JSON.parse(stdout);
}

describe.concurrent('the runtime under a script', () => {
  test('recursion goes 8,000 deep, and endless recursion can be caught', async () => {
    const program = `
      const depth = (n) => (n === 0 ? 0 : 1 + depth(n - 1));
      try { depth(-1) } catch (error) { console.log(JSON.stringify([depth(8000), String(error)])) }`;
    expect(await resultOf(program)).toEqual([8000, 'RangeError: Maximum call stack size exceeded']);
  });

  test('an idle loop takes no turns', async () => {
    const program = `
      process.on('SIGUSR2', () => {});
      setTimeout(() => console.log(performance.nodeTiming.uvMetricsInfo.loopCount), 300)`;
    // The host's timer may come a fraction of a millisecond early, which costs a turn.
    expect(await resultOf(program)).toBeLessThanOrEqual(3);
  });

  test('100,000 timers fire once each, those of one delay in the order they were set', async () => {
    const program = `
      const last = [];
      let [fired, misplaced] = [0, 0];
      for (let index = 0; index < 1e5; index++) {
        const delay = 1 + ((index * 7919) % 50);
        setTimeout(() => { fired++; misplaced += last[delay] > index; last[delay] = index }, delay);
      }
      process.on('exit', () => console.log(JSON.stringify({ fired, misplaced })))`;
    expect(await resultOf(program)).toEqual({ fired: 1e5, misplaced: 0 });
  });

  test.each([[[]], [['--no-snapshot']]])('lib works after a script wrecks the built-ins %j', async (flags) => {
    const program = `
      const wreck = (holder) => {
        for (const key of Reflect.ownKeys(holder)) {
          const { value, writable } = Reflect.getOwnPropertyDescriptor(holder, key);
          if (writable && typeof value === 'function' && key !== 'constructor') victims.push([holder, key]);
        }
      };
      const victims = [];
      for (const type of [Array, String, Map, Set, WeakMap, Function, Number, Promise, Object]) {
        wreck(type);
        if (type !== Object) wreck(type.prototype);
      }
      [JSON, Math, Reflect].forEach(wreck);
      for (const name of ['Map', 'Error', 'Promise', 'setTimeout', 'Symbol']) victims.push([globalThis, name]);
      for (let index = 0; index < victims.length; index++) victims[index][0][victims[index][1]] = () => { throw 'patched' };
      require('timers').setTimeout(() => process.nextTick(() => setImmediate(() => {
        require('fs').stat('/absent/file', (error) => {
          const path = require('path').join('a', '..', 'b');
          const { PassThrough } = require('stream');
          new PassThrough().end(require('util').format('["%s", "%s", "%O"]', error.code, path, { a: [1] })).pipe(process.stdout);
        });
      })), 1)`;
    expect(await resultOf(program, ...flags)).toEqual(['ENOENT', 'b', '{ a: [ 1 ] }']);
  });

  test('internal modules are out of reach', async () => {
    const program = `
      const ids = ['internal/errors', 'node:internal/errors', 'vendor/acorn', 'node:fs/../internal/errors'];
      const codeOf = async (load) => { try { return await load() ?? 'nothing' } catch (error) { return error.code } };
      const ways = [require, (id) => import(id), process.getBuiltinModule];
      Promise.all(ways.map((way) => Promise.all(ids.map((id) => codeOf(() => way(id))))))
        .then((codes) => console.log(JSON.stringify([typeof internalBinding, ...codes])))`;
    const unknown = 'ERR_UNKNOWN_BUILTIN_MODULE';
    expect(await resultOf(program)).toEqual([
      'undefined',
      ['MODULE_NOT_FOUND', unknown, 'MODULE_NOT_FOUND', unknown],
      ['ERR_MODULE_NOT_FOUND', unknown, 'ERR_MODULE_NOT_FOUND', unknown],
      ['nothing', 'nothing', 'nothing', 'nothing'],
    ]);
  });

  test('process.binding gives the public bindings and no others', async () => {
    const program = `
      const failureOf = (open, name) => { try { open(name) } catch (error) { return error.message } };
      const { fs: constants } = process.binding('constants');
      console.log(JSON.stringify({
        source: process.binding('natives').path.includes('module.exports'),
        constant: Object.getOwnPropertyDescriptor(constants, 'O_RDONLY'),
        prototype: Object.getPrototypeOf(constants),
        cwd: process.binding('fs').cwd() === process.cwd(),
        os: Object.values(process.binding('os')).map((member) => typeof member).includes('function'),
        refused: [failureOf(process.binding, 'engine'), failureOf(process._linkedBinding, 'fs')],
      }))`;
    expect(await resultOf(program)).toEqual({
      source: true,
      constant: { value: 0, writable: false, enumerable: true, configurable: false },
      prototype: null,
      cwd: true,
      os: true,
      refused: ['No such module: engine', 'No such binding: fs'],
    });
  });

  test('no member of process that loads on first use is missing', async () => {
    const program = `console.log(JSON.stringify(Object.keys(process).filter((key) => process[key] === undefined)))`;
    expect((await resultOf(program)).filter((key) => !key.startsWith('_max'))).toEqual(['exitCode', 'permission']);
  });
});
