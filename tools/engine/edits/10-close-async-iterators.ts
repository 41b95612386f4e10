/**
 * As shipped, `for await` calls `return()` even on an iterator that has finished, and does not wait for it when the
 * loop is left early, so the code after the loop runs before the iterator has cleaned up.
 *
 * In C: `OP_iterator_get_value_done` forgets an iterator that is done. `OP_iterator_close` and the unwinding of an
 * exception keep what `return()` gave, and if it is a promise in an async function, suspend as `OP_await` does.
 */
import { Address, Bytecode, ClassId, Frame, JSObject, Runtime } from '../../../runtime/engine/layout.ts';
import { Op } from '../../../runtime/engine/opcodes.ts';
import { CATCH_OFFSET, free, isObject, UNDEFINED, UNINITIALIZED } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

const ASYNC_FUNCTION_FLAG = 0x20;

export const test = ['test/scripts.test.js', 'loop/for-await-closes.js'];

export function apply(module: WatModule): void {
  const patch = (before: string, after: string) => module.patch('JS_CallInternal', before, after);
  const below = (top: string, slots: number) => `(i32.sub ${top} (i32.const ${slots * 8}))`;

  const unwrap = `(i64.store ${below('%sp', 2)} ${CATCH_OFFSET}) (i64.store %here %value)`;
  const forgetIterator = `${free(`(i64.load ${below('%sp', 4)})`)} (i64.store ${below('%sp', 4)} ${UNDEFINED})`;
  patch(unwrap, `${unwrap} (if (i32.load offset=80 %c_frame) (then ${forgetIterator}))`);

  module.copy('JS_IteratorClose', 'closeKeepingResult');
  module.patch('closeKeepingResult', free('%enum_obj'), '(global.set $closeResult %enum_obj)');
  module.add(`
    (global $closeResult (mut i64) (i64.const 0))
    (func $takePromiseOfClose (param $ctx i32) (param $code i32) (result i64) (local $result i64)
      (local.set $result (global.get $closeResult))
      (global.set $closeResult (i64.const 0))
      (if (select (i32.and (i32.load8_u offset=${Bytecode.flags} %code) (i32.const ${ASYNC_FUNCTION_FLAG}))
          (i32.const 0) ${isObject('%result')})
        (then (if (i32.eq (i32.load16_u offset=${JSObject.classId} (i32.wrap_i64 %result)) (i32.const ${ClassId.promise}))
          (then (return %result)))))
      (call $JS_FreeValue %ctx %result)
      (i64.const 0))`);
  /** The iterator's three slots end at `top`. They are refilled, the last with the promise, and the function awaits. */
  const awaitClose = (top: string, first: string, second: string, resumeAt: string, prepare = '') => `
    (if (i64.ne (local.tee $value (call $takePromiseOfClose %ctx %b)) (i64.const 0)) (then
      ${free(`(i64.load ${below(top, 3)})`)}
      (i64.store ${below(top, 3)} ${first})
      (i64.store ${below(top, 2)} ${second})
      (i64.store ${below(top, 1)} %value)
      ${prepare}
      (i32.store offset=${Frame.stackTop} %sf ${top})
      (i32.store offset=${Frame.pc} %sf ${resumeAt})
      (local.set $ret_val (i64.const 0))
      (br $leave)))`;

  // After `break` or `return` the same instruction runs again, finds no iterator, and drops what was awaited.
  const dropNext = free(`(i64.load (local.tee $here ${below('%sp', 2)}))`);
  patch(`${dropNext} (br_if $dispatch`, `${free(`(i64.load ${below('%sp', 1)})`)} ${dropNext} (br_if $dispatch`);
  patch(
    `(if (call $JS_IteratorClose %ctx %ret_val (i32.const 0))`,
    `(local.set $scratch32 (call $closeKeepingResult %ctx %ret_val (i32.const 0)))
      ${awaitClose('%sp', UNDEFINED, UNDEFINED, '(i32.sub %pc (i32.const 1))')}
      (if %scratch32`,
  );

  // After `throw` it resumes in three instructions of ours, which throw the error again whatever became of the promise.
  const closeOnThrow = (close: string) =>
    `(drop (call ${close} %ctx (i64.load ${below('%next_sp', 3)}) (i32.const 1)))`;
  const pending = `offset=${Runtime.exception} %rt`;
  const onRejection = `(i32.sub (i32.const ${Address.rethrowCode + 1}) (i32.load offset=${Bytecode.code} %b))`;
  patch(
    closeOnThrow('$JS_IteratorClose'),
    closeOnThrow('$closeKeepingResult') +
      awaitClose(
        '%next_sp',
        `(i64.load ${pending})`,
        `(i64.or ${CATCH_OFFSET} (i64.extend_i32_u ${onRejection}))`,
        `(i32.const ${Address.rethrowCode})`,
        `(i64.store ${pending} ${UNINITIALIZED})
        (i32.store (i32.const ${Address.rethrowCode}) (i32.const ${Op.drop | (Op.drop << 8) | (Op.throw << 16)}))`,
      ),
  );
}
