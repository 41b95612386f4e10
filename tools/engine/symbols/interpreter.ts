import { Context, JSObject, Runtime } from '../../../runtime/engine/layout.ts';
import { OPCODES, Op } from '../../../runtime/engine/opcodes.ts';
import type { Symbols } from '../naming.ts';

/**
 * `sp` is the operand stack's top as an instruction starts, and the instruction leaves the new top in `next_sp`. `pc`
 * points after the opcode and `here` at it, until an instruction takes `here` for scratch. On entry `here` is the flags.
 */
const LOCALS = [
  '(local.set ?c_frame (local.tee ?pc (i32.sub (global.get $stackPointer)',
  `(local.set ?rt (i32.load offset=${Context.runtime} %caller_ctx)) (local.set ?ret_val`,
  '(loop ?dispatch (local.set ?sp %?next_sp) (local.set $pc *) (local.set $ret_val *) (local.set ?value',
  '(i32.sub (local.tee ?opcode (i32.load8_u %here)) (i32.const 1))',
  `(local.set ?var_refs (i32.load offset=${JSObject.elements} (local.tee ?p (i32.load offset=64 %here))))`,
  `(local.set ?ctx (i32.load offset=52 (local.tee ?b (i32.load offset=${JSObject.payload} %p))))`,
  `(i32.store offset=${Runtime.frame} %rt (local.tee ?sf (i32.add %here *)))
   (local.set ?stack_buf (i32.add %?var_buf *)) (local.set ?local_buf %?arg_buf)`,
  `(local.tee ?scratch32 (i32.load16_u offset=42 %b))`,
];

/** An exception is thrown with the stack's top in `sp` at `exception`, and in `next_sp` at `exception_at_next_sp`. */
const LABELS = [
  '(local.set $here (block ?entered (result i32) ...)) (loop ?',
  `(loop ?restart (block ?caught (block ?exception (block ?exception_at_next_sp (block ?leave (block ?done
   (block ?done_generator (if (i32.eqz %here)`,
  `(loop ?copy_arguments (block ? (if * (then (loop ?pad_arguments`,
  '(loop ?clear_variables (if * (then (i64.store (i32.add %var_buf',
  '(loop ?clear_var_refs (if (i32.ne %ctx %?) (then (i32.store (i32.add %here',
  `(br_if $done (i32.eq %opcode (i32.const ${Op.tail_call}))) (loop ?free_arguments`,
  `(br_if $done (i32.eq %opcode (i32.const ${Op.tail_call_method}))) (loop ?free_method_arguments`,
  '$op.call_constructor: (loop ?free_constructor_arguments',
  '(local.set $ret_val (loop ?free_variables (result i64) (if (result i64) (i32.le_u %sp %local_buf)',
  `(block ?unwound (br_if ?unwound (i32.load8_u offset=${Runtime.uncatchable} %rt)) (loop ?unwind`,
];

export const symbols: Symbols = {
  JS_CallInternal: {
    says: 'import.meta not supported in this context',
    parameters: 'caller_ctx func_obj this_obj new_target argc argv here',
    cases: OPCODES.slice(1).map(({ name }) => `op.${name}`),
    names: [...LOCALS, ...LABELS],
  },
};
