import { expect, test } from 'vitest';
import { ModuleBuilder } from '../../runtime/engine/wasm/builder.ts';
import { inBothModes } from '../support/sandbox.js';
import { exportsOf, moduleOf } from './modules.js';

const attempt = (code) => `try { ${code} } catch (error) { \`\${error.name}: \${error.message}\` }`;

inBothModes('the limits of WebAssembly', ({ resultOf, failureOf }) => {
  test.each([
    ['a loop', '(func (export "run") (loop $again (br $again)))'],
    ['a loop that catches all', '(func (export "run") (loop $a (try (do (loop $b (br $b))) (catch_all)) (br $a)))'],
    ['tail calls', '(func $run (export "run") (return_call $run))'],
    [
      'recursion with no loop',
      `(func $f (param i32) (if (local.get 0) (then
        (call $f (i32.sub (local.get 0) (i32.const 1))) (call $f (i32.sub (local.get 0) (i32.const 1))))))
      (func (export "run") (call $f (i32.const 60)))`,
    ],
    [
      'bulk copies',
      `(memory 256) (func (export "run")
        (loop $again (memory.copy (i32.const 0) (i32.const 1) (i32.const 16000000)) (br $again)))`,
    ],
    [
      'an import that spins, under a handler',
      '(import "host" "spin" (func $spin)) (func (export "run") (loop $a (try (do (call $spin)) (catch_all)) (br $a)))',
    ],
    ['a start function', '(func $start (loop $again (br $again))) (start $start)'],
  ])('the time limit stops %s', async (_, fields) => {
    const code = attempt(`${exportsOf(fields, 'spin() { for (;;); }')}.run()`);
    expect((await failureOf(code, { limits: { timeMs: 100 } })).code).toBe('ERR_MINIRT_TIME_LIMIT');
  });

  test("vm's timeout stops a loop, and the guest goes on", async () => {
    const code = `globalThis.wasm = ${exportsOf(`(func (export "one") (result i32) (i32.const 1))
      (func (export "run") (loop $a (try (do (loop $b (br $b))) (catch_all)) (br $a)))`)};
      try { require('vm').runInThisContext('try { wasm.run() } catch {}', { timeout: 20 }) }
      catch (error) { [error.code, wasm.one()] }`;
    expect(await resultOf(code)).toEqual(['ERR_SCRIPT_EXECUTION_TIMEOUT', 1]);
  });

  test.each([
    ['a first size', exportsOf('(memory 1000)')],
    [
      'growth',
      `${exportsOf('(memory 1) (func (export "run") (loop $a (drop (memory.grow (i32.const 16))) (br $a)))')}.run()`,
    ],
    ['a table', exportsOf('(table 9000000 funcref)')],
    [
      'instances',
      `const module = ${moduleOf('(memory 1)')}, all = []; for (;;) all.push(new WebAssembly.Instance(module))`,
    ],
  ])('the memory limit stops %s', async (_, code) => {
    expect((await failureOf(attempt(code), { limits: { memoryMb: 16 } })).code).toBe('ERR_MINIRT_MEMORY_LIMIT');
  });

  test('instances that are dropped cost nothing', async () => {
    const code = `const module = ${moduleOf('(memory 160) (func (export "run") (result i32) (memory.size))')};
      let pages = 0;
      for (let count = 0; count < 10; count++) pages += new WebAssembly.Instance(module).exports.run();
      pages`;
    expect(await resultOf(code, { limits: { memoryMb: 16 } })).toBe(1600);
  });

  test('values that a module has let go of are freed while it runs, and the rest are not', async () => {
    const fields = `(import "host" "make" (func $make (param i32) (result externref)))
      (table $table 1 externref) (global $global (mut externref) (ref.null extern))
      (func $churn (result i32) (local $left i32) (local.set $left (i32.const 10000))
        (loop $again (drop (call $make (i32.const 0)))
          (br_if $again (local.tee $left (i32.sub (local.get $left) (i32.const 1)))))
        (i32.const 0))
      (func $first (param externref i32) (result externref) (local.get 0))
      (func (export "run") (param $given externref) (result externref externref externref externref externref)
        (local $local externref)
        (local.set $local (call $make (i32.const 1)))
        (global.set $global (call $make (i32.const 2)))
        (table.set $table (i32.const 0) (call $make (i32.const 3)))
        (call $first (call $make (i32.const 4)) (call $churn))
        (local.get $given) (local.get $local) (global.get $global) (table.get $table (i32.const 0)))`;
    const code = `${exportsOf(fields, 'make: (id) => ({ id, load: new ArrayBuffer(4096) })')}.run({ id: 5 })
      .map(({ id }) => id)`;
    expect(await resultOf(code, { limits: { memoryMb: 16 } })).toEqual([4, 5, 1, 2, 3]);
  });

  test.each([
    ['alone', '(call $run)', ''],
    ['under a handler', '(try (do (call $run)) (catch $tag))', ''],
    ['with an import at each level', '(call $back) (call $run)', 'JSON.stringify([[[1]]])'],
    ['through JavaScript', '(call $back)', 'wasm.run()'],
  ])('endless recursion %s is a RangeError', async (_, body, back) => {
    const fields = `(import "host" "back" (func $back)) (tag $tag) (func $run (export "run") ${body})`;
    const code = `const wasm = ${exportsOf(fields, `back() { ${back} }`)}; ${attempt('wasm.run()')}`;
    expect(await resultOf(code)).toBe('RangeError: Maximum call stack size exceeded');
  });

  test('a function that would keep the compiler too long is refused', async () => {
    const builder = new ModuleBuilder();
    builder.function([], [], (code) => {
      code.local('i64', 40_000);
      for (let count = 0; count < 10_000; count++) code.i32(0).br_if(code.outermost);
    });
    const options = { globals: { bytes: builder.finish() }, limits: { memoryMb: Infinity } };
    expect(await resultOf(attempt('new WebAssembly.Module(bytes)'), options)).toMatch(/^CompileError.*branches times/);
  });

  test("a memory's buffer cannot be taken from under its module", async () => {
    const code = `const { memory, read } = ${exportsOf(`(memory (export "memory") 1) (data (i32.const 0) "a")
      (func (export "read") (result i32) (i32.load (i32.const 0)))`)};
      const { buffer } = memory;
      [() => buffer.transfer(), () => buffer.transferToFixedLength(0), () => structuredClone(0, { transfer: [buffer] })]
        .map((take) => { try { take(); return 'taken'; } catch { return buffer.detached || read(); } })`;
    expect(await resultOf(code)).toEqual([97, 97, 97]);
  });
});

inBothModes('WebAssembly', ({ resultOf, open }) => {
  test.each([
    ['threads', '(memory 1 1 shared)'],
    ['threads', '(memory 1) (func (drop (i32.atomic.load (i32.const 0))))'],
    ['memory64', '(memory i64 1)'],
    ['multiple memories', '(memory 1) (memory 1)'],
    ['garbage collection', '(type $box (struct)) (func (drop (struct.new $box)))'],
    ['typed function references', '(type $t (func)) (func (param (ref $t)))'],
    ['relaxed SIMD', '(func (param v128) (drop (f32x4.relaxed_min (local.get 0) (local.get 0))))'],
  ])('names the feature %s', async (feature, fields) => {
    expect(await resultOf(attempt(moduleOf(fields)))).toMatch(new RegExp(`^CompileError: .*feature "${feature}"`));
  });

  test('try_table works whatever the host has', async () => {
    const fields = `(import "host" "any" (tag $any (param externref))) (import "host" "fail" (func $fail))
      (tag $own (param i32 f64))
      (func (export "own") (result i32 f64)
        (block $outer (result i32 f64)
          (try_table (catch $own $outer)
            (throw_ref (block $inner (result exnref)
              (try_table (catch_all_ref $inner) (throw $own (i32.const 7) (f64.const 0.5)))
              (unreachable))))
          (unreachable)))
      (func (export "foreign") (result externref)
        (block $caught (result externref) (try_table (catch $any $caught) (call $fail)) (unreachable)))`;
    const code = `const wasm = ${exportsOf(fields, 'any: WebAssembly.JSTag, fail() { throw "mine"; }')};
      [wasm.own(), wasm.foreign()]`;
    expect(await resultOf(code)).toEqual([[7, 0.5], 'mine']);
  });

  test('instances survive in a snapshot, and its sandboxes do not share them', async () => {
    const box = await open();
    const counter = `(memory (export "memory") 1) (global $calls (mut i32) (i32.const 0))
      (func (export "count") (result i32)
        (global.set $calls (i32.add (global.get $calls) (i32.const 1)))
        (i32.add (global.get $calls) (i32.load (i32.const 70000))))`;
    const user = `(import "host" "count" (func $count (result i32))) (table $kept (export "kept") 1 externref)
      (func (export "run") (result i32 externref) (call $count) (table.get $kept (i32.const 0)))`;
    await box.eval(`const { memory, count } = ${exportsOf(counter)};
      globalThis.wasm = ${exportsOf(user, 'count')};
      memory.grow(1);
      new DataView(memory.buffer).setInt32(70000, 100, true);
      wasm.kept.set(0, { kept: true });
      wasm.run()`);
    const snapshot = await box.snapshot();
    for (const copy of [await open({ snapshot }), await open({ snapshot }), box])
      expect(await copy.eval('wasm.run()')).toEqual([102, { kept: true }]);
  });
});
