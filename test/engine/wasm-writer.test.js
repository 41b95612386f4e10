import binaryen from 'binaryen';
import { expect, test } from 'vitest';
import { ModuleBuilder } from '../../runtime/engine/wasm/builder.ts';
import { Code } from '../../runtime/engine/wasm/code.ts';
import { INSTRUCTIONS } from '../../runtime/engine/wasm/instructions.ts';

test('a built function runs, with its labels, locals and imports', () => {
  const builder = new ModuleBuilder();
  builder.importMemory('host', 'memory');
  const report = builder.importFunction('host', 'report', ['i64'], []);
  const sum = builder.function(
    ['i32', 'i32'],
    ['i32'],
    (code, at, end) => {
      const total = code.local('i32');
      code.block((done) =>
        code.loop((again) => {
          code.get(at).get(end).i32_ge_u().br_if(done);
          code.get(total).get(at).i32_load8_u(1).i32_add().set(total);
          code.get(at).i32(1).i32_add().set(at).br(again);
        }),
      );
      code.get(total).if(() => code.i64(-(2n ** 63n)).call(report));
      code.get(total);
    },
    'sum',
  );
  builder.export('sum', sum);
  const memory = new WebAssembly.Memory({ initial: 1 });
  new Uint8Array(memory.buffer).set([100, 1, 2, 3, 100]);
  const reports = [];
  const host = { memory, report: (value) => reports.push(value) };
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(builder.finish()), { host });
  expect([exports.sum(0, 3), exports.sum(0, 0), reports]).toEqual([6, 0, [-(2n ** 63n)]]);
});

test('blocks that do not nest are refused', () => {
  const code = new Code();
  const label = code.open('block');
  expect(() => code.finish()).toThrow('left open');
  code.end().open('block');
  expect(() => code.br(label)).toThrow('not open');
  expect(() => code.end().end()).toThrow('No block');
});

test('the host accepts the type of every instruction, and binaryen gives it the same name', () => {
  const samples = { v128: [new Uint8Array(16)], memoryLane: [0, 0], i32: [0], i64: [0], f32: [0], f64: [0], lane: [0] };
  const typed = Object.values(INSTRUCTIONS).filter(({ type, immediate }) => type && !immediate.startsWith('ind'));
  const builder = new ModuleBuilder();
  builder.module.memories.push({ minimum: 1 });
  for (const { name, type, immediate } of typed) {
    builder.function(type.params, type.results, (code, ...params) => {
      for (const param of params) code.get(param);
      code[name](...(samples[immediate] ?? []));
    });
  }
  const bytes = builder.finish();
  new WebAssembly.Module(bytes);
  const functions = binaryen.readBinary(bytes).emitText().split('\n (func ').slice(1);
  const names = functions.map((text) => /\n {2}\(([\w.]+)/.exec(text)[1].replace('.', '_'));
  expect(names).toEqual(typed.map(({ name }) => name));
});
