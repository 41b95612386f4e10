/**
 * The edits inside the interpreter's loop. Its locals have no names: 17 and 19 are the operand stack's top before and
 * after an instruction, 18 the context, 21 the next instruction, 24 its C frame, 25 its stack frame and 28 its bytecode.
 */
import { Address, Bytecode, ClassId, Context, Frame, JSObject, Runtime } from '../../runtime/engine/layout.ts';
import { C, isObject, SP, UNDEFINED, UNINITIALIZED, wat } from './functions.ts';
import type { WatModule } from './wat.ts';

/** The locals that carry the interpreter's state from one instruction to the next. */
export const REGISTERS = [18, 19, 21, 24, 25, 28, 29, 30, 32, 33, 34, 35, 37];

const ASYNC_FUNCTION_FLAG = 0x20;
const CATCH_OFFSET = '(i64.const 21474836480)';
const SUSPENDED_STACK_TOP = 40;
const Opcode = { drop: 14, throw: 48 };

/**
 * The host runs wasm from a quick compile until an optimised one is ready, but never swaps the code under a running
 * frame, so a long loop that starts early would stay at half speed. Each time a jump polls, the interpreter therefore
 * saves its registers and tail-calls itself.
 */
export function reenterLongLoops(module: WatModule): void {
  const each = (make: (local: string, saved: string) => string) =>
    REGISTERS.map((index) => make(`$${index}`, `$saved${index}`)).join(' ');
  const resuming = '(i32.const 256)';
  const countdown = `offset=${Context.pollCountdown} (local.get $18)`;
  const poll = `(call ${C.js_poll_interrupts} (local.get $18))`;
  // Branches count down too, so a jump may never be the one that reaches zero.
  const reenter = wat`
    (if (i32.lt_s (i32.load ${countdown}) (i32.const 64)) (then
      (i32.store ${countdown} (i32.const 0))
      (br_if $block230 ${poll})
      ${each((local, saved) => `(global.set ${saved} (local.get ${local}))`)}
      (global.set $savedStack (global.get ${SP}))
      (return_call ${C.JS_CallInternal} %0 %1 %2 %3 %4 %5 ${resuming})))`;
  for (const load of ['i32.load align=1', 'i32.load16_s align=1', 'i32.load8_s']) {
    const jump = wat`(local.set $21 (i32.add %21 (${load} %21)))`;
    module.patch(C.JS_CallInternal, jump, jump + reenter);
  }
  const entry = '(block $block7 (result i32)';
  module.patch(
    C.JS_CallInternal,
    entry,
    wat`${entry} (if (i32.eq %6 ${resuming}) (then
      ${each((local, saved) => `(local.set ${local} (global.get ${saved}))`)}
      (global.set ${SP} (global.get $savedStack))
      (br $block7 (i32.const 0))))`,
  );
  module.add(
    `${each((_, saved) => `(global ${saved} (mut i32) (i32.const 0))`)} (global $savedStack (mut i32) (i32.const 0))`,
  );
}

/**
 * As shipped, `for await` calls `return()` even on an iterator that has finished, and does not wait for it when the loop
 * is left early, so the code after the loop runs before the iterator has cleaned up.
 */
export function closeAsyncIterators(module: WatModule): void {
  const patch = (before: string, after: string) => module.patch(C.JS_CallInternal, before, after);
  const free = (value: string) => wat`(call ${C.JS_FreeValue} %18 ${value})`;
  const below = (top: string, slots: number) => `(i32.sub ${top} (i32.const ${slots * 8}))`;

  const unwrap = wat`(i64.store ${below('%17', 2)} ${CATCH_OFFSET}) (i64.store %6 %8)`;
  const forgetIterator = wat`${free(`(i64.load ${below('%17', 4)})`)} (i64.store ${below('%17', 4)} ${UNDEFINED})`;
  patch(unwrap, wat`${unwrap} (if (i32.load offset=80 %24) (then ${forgetIterator}))`);

  module.copy(C.JS_IteratorClose, '$closeKeepingResult');
  module.patch('$closeKeepingResult', wat`(call ${C.JS_FreeValue} %0 %1)`, wat`(global.set $closeResult %1)`);
  module.add(wat`
    (global $closeResult (mut i64) (i64.const 0))
    (func $takePromiseOfClose (param $context i32) (param $code i32) (result i64) (local $result i64)
      (local.set $result (global.get $closeResult))
      (global.set $closeResult (i64.const 0))
      (if (select (i32.and (i32.load8_u offset=${Bytecode.flags} %code) (i32.const ${ASYNC_FUNCTION_FLAG}))
          (i32.const 0) ${isObject('%result')})
        (then (if (i32.eq (i32.load16_u offset=${JSObject.classId} (i32.wrap_i64 %result)) (i32.const ${ClassId.promise}))
          (then (return %result)))))
      (call ${C.JS_FreeValue} %context %result)
      (i64.const 0))`);
  /** The iterator's three slots end at `top`. They are refilled, the last with the promise, and the function awaits. */
  const awaitClose = (top: string, first: string, second: string, resumeAt: string, prepare = '') => wat`
    (if (i64.ne (local.tee $8 (call $takePromiseOfClose %18 %28)) (i64.const 0)) (then
      ${free(`(i64.load ${below(top, 3)})`)}
      (i64.store ${below(top, 3)} ${first})
      (i64.store ${below(top, 2)} ${second})
      (i64.store ${below(top, 1)} %8)
      ${prepare}
      (i32.store offset=${SUSPENDED_STACK_TOP} %25 ${top})
      (i32.store offset=${Frame.pc} %25 ${resumeAt})
      (local.set $7 (i64.const 0))
      (br $block442)))`;

  // After `break` or `return` the same instruction runs again, finds no iterator, and drops what was awaited.
  const dropNext = free(`(i64.load (local.tee $6 ${below('%17', 2)}))`);
  patch(`${dropNext} (br_if $label4`, `${free(`(i64.load ${below('%17', 1)})`)} ${dropNext} (br_if $label4`);
  patch(
    wat`(if (call ${C.JS_IteratorClose} %18 %7 (i32.const 0))`,
    wat`(local.set $20 (call $closeKeepingResult %18 %7 (i32.const 0)))
      ${awaitClose('%17', UNDEFINED, UNDEFINED, '(i32.sub %21 (i32.const 1))')}
      (if %20`,
  );

  // After `throw` it resumes in three instructions of ours, which throw the error again whatever became of the promise.
  const closeOnThrow = (close: string) => wat`(drop (call ${close} %18 (i64.load ${below('%19', 3)}) (i32.const 1)))`;
  const pending = `offset=${Runtime.exception} %33`;
  const onRejection = `(i32.sub (i32.const ${Address.rethrowCode + 1}) (i32.load offset=${Bytecode.code} %28))`;
  patch(
    closeOnThrow(C.JS_IteratorClose),
    closeOnThrow('$closeKeepingResult') +
      awaitClose(
        '%19',
        `(i64.load ${pending})`,
        `(i64.or ${CATCH_OFFSET} (i64.extend_i32_u ${onRejection}))`,
        `(i32.const ${Address.rethrowCode})`,
        `(i64.store ${pending} ${UNINITIALIZED})
        (i32.store (i32.const ${Address.rethrowCode}) (i32.const ${Opcode.drop | (Opcode.drop << 8) | (Opcode.throw << 16)}))`,
      ),
  );
}
