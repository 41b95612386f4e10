/**
 * Fits SQLite's own wasm build to `lib/internal/sqlite`: it gains a C function pointer for each of `lib`'s callbacks and
 * a way to read a row in one call, and loses what `lib` never calls.
 */
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Code } from '../runtime/engine/wasm/code.ts';
import type { Export, Module } from '../runtime/engine/wasm/module.ts';
import { readModule } from '../runtime/engine/wasm/read.ts';
import { writeModule } from '../runtime/engine/wasm/write.ts';
import { CACHE, ROOT } from './paths.ts';

export const SQLITE_MODULE = join(ROOT, 'node_modules/@sqlite.org/sqlite-wasm/dist/sqlite3.wasm');
/** Its static data and stack, and a little heap. */
const INITIAL_PAGES = 16;

/** Parameters and results: `i` is 32 bits and `l` is 64. Each is imported from `lib`, and exported as its pointer. */
const CALLBACKS = {
  open: 'iiiii:i',
  delete: 'iii:i',
  access: 'iiii:i',
  fullPathname: 'iiii:i',
  randomness: 'iii:i',
  sleep: 'ii:i',
  close: 'i:i',
  read: 'iiil:i',
  write: 'iiil:i',
  truncate: 'il:i',
  sync: 'ii:i',
  fileSize: 'ii:i',
  lock: 'ii:i',
  unlock: 'ii:i',
  checkReservedLock: 'ii:i',
  fileControl: 'iii:i',
  sectorSize: 'i:i',
  deviceCharacteristics: 'i:i',
  shmMap: 'iiiii:i',
  shmLock: 'iiii:i',
  shmBarrier: 'i:',
  shmUnmap: 'ii:i',
  scalar: 'iii:',
  step: 'iii:',
  inverse: 'iii:',
  value: 'i:',
  final: 'i:',
  forget: 'i:',
  authorize: 'iiiiii:i',
  filter: 'ii:i',
  conflict: 'iii:i',
};

const UNUSED =
  /^(malloc|free|realloc)$|wasm_(?!db_config_ip|call_ctors)|_strm$|changegroup|preupdate|vtab|_module|_extension|keyword|_hook$|collation|^_?emscripten/;
const Type = { integer: 1, float: 2, null: 5 };
const ROW = 100;
/** A value as `lib` reads it. `data` is a number, or the address of `length` bytes. */
const Cell = { type: 0, length: 4, data: 8, size: 16 };

function addReaders(module: Module): void {
  const imported = module.imports.filter(({ kind }) => kind === 'function').length;
  const call = (code: Code, name: string) =>
    code.call((module.exports.find((entry) => entry.name === `sqlite3_${name}`) as Export).index);
  const add = (name: string, params: number, write: (code: Code, ...params: number[]) => void) => {
    const code = new Code(params);
    write(code, ...code.params);
    const type = module.types.push({ params: Array(params).fill('i32'), results: ['i32'] }) - 1;
    module.exports.push({ name, kind: 'function', index: imported + module.functions.push(type) - 1 });
    module.bodies.push(code.finish());
  };
  /** Fills `count` cells. `read` calls the accessor of that name on the value at `index`. */
  const fill = (code: Code, cell: number, count: number, read: (accessor: string, index: number) => Code) => {
    const [index, type] = [code.local('i32'), code.local('i32')];
    const field = (accessor: string) => code.get(cell) && read(accessor, index);
    code.loop((again) =>
      code
        .get(index)
        .get(count)
        .i32_lt_s()
        .if(() => {
          field('type').tee(type).i32_store(Cell.type);
          code
            .get(type)
            .i32(Type.integer)
            .i32_eq()
            .if(() => field('int64').i64_store(Cell.data));
          code
            .get(type)
            .i32(Type.float)
            .i32_eq()
            .if(() => field('double').f64_store(Cell.data));
          code
            .get(type)
            .i32(Type.float)
            .i32_gt_s()
            .get(type)
            .i32(Type.null)
            .i32_ne()
            .i32_and()
            .if(() => {
              field('blob').i32_store(Cell.data);
              field('bytes').i32_store(Cell.length);
            });
          code.get(cell).i32(Cell.size).i32_add().set(cell);
          code.get(index).i32(1).i32_add().set(index).br(again);
        }),
    );
  };
  add('stepInto', 2, (code, statement, cells) => {
    const [status, count] = [code.local('i32'), code.local('i32')];
    call(code.get(statement), 'step').tee(status).i32(ROW).i32_ne();
    code.if(() => code.get(status).return());
    call(code.get(statement), 'column_count').set(count);
    fill(code, cells, count, (accessor, index) => call(code.get(statement).get(index), `column_${accessor}`));
    code.get(status);
  });
  add('readArguments', 3, (code, values, count, cells) => {
    fill(code, cells, count, (accessor, index) =>
      call(code.get(index).i32(4).i32_mul().get(values).i32_add().i32_load(), `value_${accessor}`),
    );
    code.i32(0);
  });
}

/** A new import moves every function, which binaryen sees to. */
async function addCallbacks(bytes: Uint8Array, firstPointer: number): Promise<Uint8Array> {
  const { default: binaryen } = await import('binaryen');
  const module = binaryen.readBinary(bytes);
  const typeOf = (letters = '') =>
    binaryen.createType([...letters].map((l) => (l === 'l' ? binaryen.i64 : binaryen.i32)));
  const names = Object.entries(CALLBACKS).map(([name, signature], index) => {
    const [params, results] = signature.split(':');
    module.addFunctionImport(`lib.${name}`, 'lib', name, typeOf(params), typeOf(results));
    module.addGlobal(`pointer.${name}`, binaryen.i32, false, module.i32.const(firstPointer + index));
    module.addGlobalExport(`pointer.${name}`, `pointer.${name}`);
    return `lib.${name}`;
  });
  const table = binaryen.getTableInfo(module.getTableByIndex(0)).name;
  module.addActiveElementSegment(table, 'callbacks', names, module.i32.const(firstPointer));
  const { MutableGlobals, SignExt, NontrappingFPToInt, BulkMemory, BulkMemoryOpt } = binaryen.Features;
  module.setFeatures(MutableGlobals | SignExt | NontrappingFPToInt | BulkMemory | BulkMemoryOpt);
  module.runPasses(['remove-unused-module-elements', 'reorder-functions']);
  return module.emitBinary();
}

export async function buildSqlite(): Promise<Uint8Array> {
  const source = new Uint8Array(readFileSync(SQLITE_MODULE));
  const key = createHash('sha256')
    .update(source)
    .update(readFileSync(import.meta.filename))
    .digest('hex');
  const cached = join(CACHE, `sqlite-${key.slice(0, 16)}.wasm`);
  if (existsSync(cached)) return readFileSync(cached);

  const module = readModule(source);
  addReaders(module);
  module.exports = module.exports.filter(({ name, kind }) => kind === 'function' && !UNUSED.test(name));
  for (const entry of module.imports) if (entry.kind === 'memory') entry.type.minimum = INITIAL_PAGES;
  const [table = { minimum: 0 }] = module.tables;
  const firstPointer = table.minimum;
  table.minimum += Object.keys(CALLBACKS).length;
  const built = await addCallbacks(writeModule(module), firstPointer);
  mkdirSync(CACHE, { recursive: true });
  writeFileSync(cached, built);
  return built;
}
