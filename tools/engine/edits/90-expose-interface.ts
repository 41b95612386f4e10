/**
 * The stock wrapper is slow and loses NUL, a BOM and lone surrogates in strings, so the derived module has imports and
 * exports of its own. `runtime/engine/interface.ts` has their types. Values cross as addresses of 8-byte slots,
 * because an `i64` parameter would cost a BigInt on every call.
 *
 * In C: each export is a line or two around one function of QuickJS.
 */
import { Address, ClassId, PREDEFINED_ATOMS, Runtime } from '../../../runtime/engine/layout.ts';
import { INITIAL_PAGES } from '../../../runtime/engine/pages.ts';
import { SP, UNDEFINED } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

const IMPORTS = `
  (import "host" "memory" (memory $memory ${INITIAL_PAGES} 32768))
  (import "host" "call" (func $host.call (param i32 i32 i32 i32)))
  (import "host" "checkTime" (func $host.checkTime))
  (import "host" "compilePattern" (func $host.compilePattern (param i32 i32) (result i32)))
  (import "host" "outOfMemory" (func $host.outOfMemory (param i32)))
  (import "host" "timeZoneOffset" (func $host.timeZoneOffset (param f64 i32) (result i32)))
  (import "host" "interrupted" (func $qts_host_interrupt_handler (param i32) (result i32)))
  (import "host" "grow" (func $emscripten_resize_heap (param i32) (result i32)))
  (import "host" "now" (func $emscripten_date_now (result f64)))`;

/** Emscripten's other imports serve stdio, assertions and the stock bindings. Only start-up asks for the environment. */
function replaceImports(module: WatModule): void {
  module.editHeader((header) =>
    header
      .replace(/^ \(export .*\n?/gm, '')
      .replace(/^ \(import .*\(memory .*$/m, () => IMPORTS)
      .replace(/^ \(import "a" "\w+" (\(func (\S+?)( .*)?)\)\)\n/gm, (_, signature, name) => {
        const noEnvironment = name === '$environ_sizes_get';
        if (!IMPORTS.includes(`${name} `))
          module.add(`${signature} ${noEnvironment ? '(i32.const 1)' : '(unreachable)'})`);
        return '';
      }),
  );
}

export const test = ['test/engine/hooks.test.js', 'strings and bytes survive memory growth'];

export function apply(module: WatModule): void {
  replaceImports(module);
  const runtime = `(i32.load (i32.const ${Address.runtime}))`;
  const context = `(i32.load (i32.const ${Address.context}))`;
  const expose = (name: string, parameters: string, body: string) =>
    module.add(`(func (export "${name}") ${parameters.replace(/\w+/g, '(param $$$& i32)')} ${body})`);
  const call = (name: string, ...args: string[]) => `(call $${name} ${context} ${args.join(' ')})`;
  const value = (slot: string) => `(i64.load %${slot})`;
  const returning = (expression: string) => `(result i32) ${expression}`;
  const producing = (expression: string) => `(i64.store %out ${expression})`;
  const unboxing = (boxed: string) =>
    `(local $box i32) (local.set $box ${boxed}) ${producing(value('box'))} (call $free %box)`;
  const install = (field: number, pointer: number) => `(i32.store offset=${field} ${runtime} (i32.const ${pointer}))`;

  module.add(`
    (func $hostFunction (param i32) (param $this i64) (param $count i32) (param $args i32) (param $id i32) (param i32)
      (result i64)
      (call $host.call %id %count %args
        (select (i32.wrap_i64 %this) (i32.const 0) (i64.lt_u %this (i64.const 0x100000000))))
      (i64.load (i32.const ${Address.result})))`);

  expose(
    'createRuntime',
    '',
    `(call $__wasm_call_ctors)
    (i32.store (i32.const ${Address.runtime}) (call $QTS_NewRuntime))
    (i32.store (i32.const ${Address.firstStoredAtom}) (i32.const ${PREDEFINED_ATOMS}))
    ${install(Runtime.usableSize, module.pointerTo('usableSize'))}
    ${install(Runtime.rejectionTracker, module.pointerTo('trackRejection'))}
    ${install(Runtime.interruptHandler, module.pointerTo('qts_interrupt_handler'))}`,
  );
  expose('resetStack', '', `(global.set ${SP} (i32.const ${Address.heap}))`);
  expose('newContext', '', returning(`(call $QTS_NewContext ${runtime} (i32.const 0))`));
  expose('releaseContext', 'realm', `(call $JS_FreeContext %realm)`);
  expose('collectGarbage', '', `(call $JS_RunGCInternal ${runtime} (i32.const 1))`);
  expose('runJobs', 'out', unboxing(`(call $QTS_ExecutePendingJob ${runtime} (i32.const -1) %out)`));

  expose('allocate', 'size', returning(call('js_malloc', '%size')));
  expose('allocateString', 'length wide', returning(`(call $js_alloc_string_rt ${runtime} %length %wide)`));
  expose('release', 'slot', call('JS_FreeValue', value('slot')));
  expose('newAtom', 'text length type', returning(`(call $__JS_NewAtomInit ${runtime} %text %length %type)`));
  expose('toAtom', 'slot', returning(call('JS_ValueToAtom', value('slot'))));
  expose('releaseAtom', 'atom', call('JS_FreeAtom', '%atom'));
  expose('flatten', 'out rope', producing(call('JS_ToPropertyKey', value('rope'))));
  expose('toUtf8', 'slot length', returning(call('JS_ToCStringLen2', '%length', value('slot'), '(i32.const 0)')));
  expose('releaseUtf8', 'text', call('JS_FreeCString', '%text'));

  const zero = '(i32.const 0)';
  expose('newObject', 'out', producing(call('JS_NewObject')));
  expose('newObjectWithShape', 'out shape', producing(call('JS_NewObjectFromShape', '%shape (i32.const 1)', zero)));
  expose('newArray', 'out', producing(call('JS_NewArray')));
  const adopt = `(i32.const ${ClassId.arrayBuffer}) %data (i32.const ${module.pointerTo('js_array_buffer_free')}) ${zero}`;
  expose(
    'newArrayBuffer',
    'out data length',
    producing(call('js_array_buffer_constructor3', UNDEFINED, '(i64.extend_i32_u %length)', zero, adopt)),
  );
  const hostFunction = `(i32.const ${module.pointerTo('hostFunction')})`;
  expose('newHostFunction', 'out id', producing(call('JS_NewCFunctionData', hostFunction, zero, '%id', zero, zero)));
  expose(
    'get',
    'out object atom',
    producing(call('JS_GetPropertyInternal', value('object'), '%atom', value('object'), zero)),
  );
  expose(
    'define',
    'object atom slot',
    returning(call('JS_DefinePropertyValue', value('object'), '%atom', value('slot'), '(i32.const 7)')),
  );
  expose('call', 'out callee count args', producing(call('JS_Call', value('callee'), UNDEFINED, '%count %args')));

  expose('compile', 'out realm text length name flags', producing(`(call $JS_Eval %realm %text %length %name %flags)`));
  expose(
    'evaluate',
    'out realm code global',
    producing(`(call $JS_EvalFunctionInternal %realm ${value('code')} ${value('global')} ${zero} ${zero})`),
  );
  expose('writeBytecode', 'out code', unboxing(call('QTS_bjson_encode', '%code')));
  expose('readBytecode', 'out buffer', unboxing(call('QTS_bjson_decode', '%buffer')));
  expose('moduleNamespace', 'out module', producing(call('JS_GetModuleNamespace', '%module')));
}
