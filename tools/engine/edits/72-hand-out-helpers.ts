/**
 * Calls go to compiled code where there is some, and are counted where there is none. Compiled code finds the engine's
 * helpers and steps by their places in the table, and knows the built-ins that it writes in line by theirs.
 *
 * In C: the interpreter becomes `interpret`, and `JS_CallInternal` is a few lines in front of it. They also see
 * through a function that is bound to a receiver alone.
 */
import { HELPERS, NATIVES, STEPS } from '../../../runtime/engine/compiler/helpers.ts';
import { POINTER_BITS, Root } from '../../../runtime/engine/compiler/records.ts';
import {
  BoundFunction,
  Bytecode,
  BytecodeFlag,
  ClassId,
  Frame,
  JSObject,
  SUSPENDED_FRAME,
} from '../../../runtime/engine/layout.ts';
import { add, classOf, equals, masked, payloadOf, word } from '../objects.ts';
import { isObject } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

const [COPY_ARGUMENTS, GENERATOR_FLAG] = [2, 4];

export const test = ['test/engine/compiler.test.js', 'a hot function is compiled, and a cold one is not'];

const countCall = `
  (if (i32.eqz (i32.load8_u offset=${Bytecode.wasWarm} %b)) (then
    (i32.store8 offset=${Bytecode.calls} %b (local.tee $code ${add(`(i32.load8_u offset=${Bytecode.calls} %b)`, 1)}))
    (if (i32.lt_u ${add(word(Root.warmAfter), -1)} %code) (then (call $host.warmUp %b)))))`;

function callCompiledCodeFirst(module: WatModule): void {
  module.addImports(['(import "host" "warmUp" (func $host.warmUp (param i32)))']);
  module.copy('JS_CallInternal', 'interpret');
  module.edit('interpret', (body) => body.replaceAll('(return_call $JS_CallInternal ', '(return_call $interpret '));
  module.outOfLine.push('interpret');
  const callee = payloadOf('%func_obj');
  module.replace(
    'JS_CallInternal',
    `(param $ctx i32) (param $func_obj i64) (param $this_obj i64) (param $new_target i64) (param $argc i32) (param $argv i32)
      (param $flags i32) (result i64) (local $b i32) (local $code i32)
    (if ${isObject('%func_obj')}
      (then (if ${equals(classOf(callee), ClassId.function)} (then
        (local.set $b (i32.load offset=${JSObject.payload} ${callee}))
        ${countCall}
        (if (local.tee $code (i32.load16_u offset=${Bytecode.compiled} %b)) (then
          ;; Linking calls a module's function, which is async, as if it were not.
          (if (i32.eqz ${masked(`(i32.load8_u offset=${Bytecode.flags} %b)`, BytecodeFlag.async)}) (then
            (return_call_indirect (type $compiled) ${callee} %this_obj %argc %argv ${payloadOf('%new_target')} %code))))))))
      (else (if ${masked('%flags', GENERATOR_FLAG)} (then
        (local.set $b (i32.load offset=${JSObject.payload} (i32.load offset=${SUSPENDED_FRAME + Frame.function} ${callee})))
        ${countCall}))))
    (if ${isObject('%func_obj')} (then (if ${equals(classOf(callee), ClassId.boundFunction)} (then
      (local.set $b (i32.load offset=${JSObject.payload} ${callee}))
      ;; A chain of them must take stack, which bounds the work between two polls.
      (if (i32.and (i32.eqz (i32.load offset=${BoundFunction.argumentCount} %b))
          ${equals(classOf(`(i32.load offset=${BoundFunction.target} %b)`), ClassId.function)}) (then
        (return_call $JS_CallInternal %ctx (i64.load offset=${BoundFunction.target} %b) (i64.load offset=${BoundFunction.receiver} %b)
          %new_target %argc %argv (i32.const ${COPY_ARGUMENTS}))))))))
    (return_call $interpret %ctx %func_obj %this_obj %new_target %argc %argv %flags)`,
  );
}

function listNatives(module: WatModule): void {
  const builtins = module.stock.builtins.flat();
  const keys = Object.entries(NATIVES).map(([name, beside]) => {
    const marks = builtins.filter((entry) => entry.name === beside);
    const distance = (address: number) => Math.min(...marks.map((mark) => Math.abs(mark.address - address)));
    const [entry] = builtins
      .filter((each) => each.name === name)
      .sort((a, b) => distance(a.address) - distance(b.address));
    if (entry === undefined || marks.length === 0) throw new Error(`No built-in ${name} beside ${beside}`);
    return module.stock.data.readUInt32LE(entry.address) | (entry.magic << POINTER_BITS);
  });
  module.write(Root.natives, new Uint8Array(Uint16Array.from(keys).buffer));
}

export function apply(module: WatModule): void {
  callCompiledCodeFirst(module);
  listNatives(module);
  const names = [...Object.keys(HELPERS), ...STEPS.map((name) => `step.${name}`)];
  const pointers = names.map((name) => module.pointerTo(name));
  const [first = 0] = pointers;
  if (pointers.some((pointer, index) => pointer !== first + index)) throw new Error('A helper already had a place');
  module.add(`(func (export "firstHelper") (result i32) (i32.const ${first}))`);
}
