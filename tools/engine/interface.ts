/**
 * The derived module's imports and exports; `runtime/engine/interface.ts` has their types. Values cross as addresses of
 * 8-byte slots, because an `i64` parameter would cost a BigInt on every call.
 */
import { Address, ClassId, PREDEFINED_ATOMS, Runtime } from '../../runtime/engine/layout.ts';
import { C, TABLE, UNDEFINED, wat } from './functions.ts';
import type { WatModule } from './wat.ts';

const IMPORTS = `
  (import "host" "memory" (memory $mimport$0 256 32768))
  (import "host" "call" (func $host.call (param i32 i32 i32 i32)))
  (import "host" "checkTime" (func $host.checkTime))
  (import "host" "outOfMemory" (func $host.outOfMemory (param i32)))
  (import "host" "timeZoneOffset" (func $host.timeZoneOffset (param f64 i32) (result i32)))
  (import "host" "interrupted" (func $fimport$7 (param i32) (result i32)))
  (import "host" "grow" (func $fimport$9 (param i32) (result i32)))
  (import "host" "now" (func $fimport$14 (result f64)))`;

/** Emscripten's other imports serve stdio, assertions and the stock bindings. Only start-up asks for the environment. */
function replaceImports(module: WatModule): void {
  module.editHeader((header) =>
    header
      .replace(/^ \(export .*\n?/gm, '')
      .replace(/^ \(import .*\(memory .*$/m, () => IMPORTS)
      .replace(/^ \(import "a" "\w+" (\(func (\S+?)( .*)?)\)\)\n/gm, (_, signature, name) => {
        const noEnvironment = name === '$fimport$4';
        if (!IMPORTS.includes(`${name} `))
          module.add(`${signature} ${noEnvironment ? '(i32.const 1)' : '(unreachable)'})`);
        return '';
      }),
  );
}

export function exposeInterface(module: WatModule): void {
  replaceImports(module);
  const runtime = `(i32.load (i32.const ${Address.runtime}))`;
  const context = `(i32.load (i32.const ${Address.context}))`;
  const expose = (name: string, parameters: string, body: string) =>
    module.add(wat`(func (export "${name}") ${parameters.replace(/\w+/g, '(param $$$& i32)')} ${body})`);
  const call = (name: string, ...args: string[]) => `(call ${name} ${context} ${args.join(' ')})`;
  const value = (slot: string) => `(i64.load %${slot})`;
  const returning = (expression: string) => `(result i32) ${expression}`;
  const producing = (expression: string) => `(i64.store %out ${expression})`;
  const unboxing = (boxed: string) =>
    `(local $box i32) (local.set $box ${boxed}) ${producing(value('box'))} (call ${C.free} %box)`;
  const install = (field: number, pointer: number) => `(i32.store offset=${field} ${runtime} (i32.const ${pointer}))`;

  module.add(wat`
    (func $hostFunction (param i32) (param $this i64) (param $count i32) (param $args i32) (param $id i32) (param i32)
      (result i64)
      (call $host.call %id %count %args
        (select (i32.wrap_i64 %this) (i32.const 0) (i64.lt_u %this (i64.const 0x100000000))))
      (i64.load (i32.const ${Address.result})))`);

  expose(
    'createRuntime',
    '',
    `(call ${C.__wasm_call_ctors})
    (i32.store (i32.const ${Address.runtime}) (call ${C.JS_NewRuntime}))
    (i32.store (i32.const ${Address.firstStoredAtom}) (i32.const ${PREDEFINED_ATOMS}))
    ${install(Runtime.usableSize, module.addToTable('$usableSize'))}
    ${install(Runtime.rejectionTracker, module.addToTable('$trackRejection'))}
    ${install(Runtime.interruptHandler, TABLE.qts_interrupt_handler)}`,
  );
  expose('resetStack', '', `(global.set $global$0 (i32.const ${Address.heap}))`);
  expose('newContext', '', returning(`(call ${C.QTS_NewContext} ${runtime} (i32.const 0))`));
  expose('releaseContext', 'realm', `(call ${C.JS_FreeContext} %realm)`);
  expose('collectGarbage', '', `(call ${C.JS_RunGCInternal} ${runtime} (i32.const 1))`);
  expose('runJobs', 'out', unboxing(`(call ${C.QTS_ExecutePendingJob} ${runtime} (i32.const -1) %out)`));

  expose('allocate', 'size', returning(call(C.js_malloc, '%size')));
  expose('allocateString', 'length wide', returning(`(call ${C.js_alloc_string_rt} ${runtime} %length %wide)`));
  expose('release', 'slot', call(C.JS_FreeValue, value('slot')));
  expose('newAtom', 'text length type', returning(`(call ${C.__JS_NewAtomInit} ${runtime} %text %length %type)`));
  expose('toAtom', 'slot', returning(call(C.JS_ValueToAtom, value('slot'))));
  expose('releaseAtom', 'atom', call(C.JS_FreeAtom, '%atom'));
  expose('flatten', 'out rope', producing(call(C.JS_ToPropertyKey, value('rope'))));
  expose('toUtf8', 'slot length', returning(call(C.JS_ToCStringLen2, '%length', value('slot'), '(i32.const 0)')));
  expose('releaseUtf8', 'text', call(C.JS_FreeCString, '%text'));

  const zero = '(i32.const 0)';
  expose('newObject', 'out', producing(call(C.JS_NewObject)));
  expose('newObjectWithShape', 'out shape', producing(call(C.JS_NewObjectFromShape, '%shape (i32.const 1)', zero)));
  expose('newArray', 'out', producing(call(C.JS_NewArray)));
  const adopt = `(i32.const ${ClassId.arrayBuffer}) %data (i32.const ${TABLE.js_array_buffer_free}) ${zero}`;
  expose(
    'newArrayBuffer',
    'out data length',
    producing(call(C.js_array_buffer_constructor3, UNDEFINED, '(i64.extend_i32_u %length)', zero, adopt)),
  );
  const hostFunction = `(i32.const ${module.addToTable('$hostFunction')})`;
  expose('newHostFunction', 'out id', producing(call(C.JS_NewCFunctionData, hostFunction, zero, '%id', zero, zero)));
  expose(
    'get',
    'out object atom',
    producing(call(C.JS_GetPropertyInternal, value('object'), '%atom', value('object'), zero)),
  );
  expose(
    'define',
    'object atom slot',
    returning(call(C.JS_DefinePropertyValue, value('object'), '%atom', value('slot'), '(i32.const 7)')),
  );
  expose('call', 'out callee count args', producing(call(C.JS_Call, value('callee'), UNDEFINED, '%count %args')));

  expose(
    'compile',
    'out realm text length name flags',
    producing(`(call ${C.JS_Eval} %realm %text %length %name %flags)`),
  );
  expose(
    'evaluate',
    'out realm code global',
    producing(`(call ${C.JS_EvalFunctionInternal} %realm ${value('code')} ${value('global')} ${zero} ${zero})`),
  );
  expose('writeBytecode', 'out code', unboxing(call(C.QTS_bjson_encode, '%code')));
  expose('readBytecode', 'out buffer', unboxing(call(C.QTS_bjson_decode, '%buffer')));
  expose('moduleNamespace', 'out module', producing(call(C.JS_GetModuleNamespace, '%module')));
}
