/**
 * `lib` and the compile cache load without parsing. The binary-JSON functions read and write bytecode too, given a
 * flag and the first atom that needs spelling out.
 *
 * In C: the states of the reader and the writer start with `allow_bytecode` set, and with our `first_atom`.
 */
import { Address } from '../../../runtime/engine/layout.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/hooks.test.js', 'bytecode written by one instance runs in another'];

export function apply(module: WatModule): void {
  const firstAtom = `(i32.load (i32.const ${Address.firstStoredAtom}))`;
  module.patch('QTS_bjson_decode', '(i32.store offset=28 %?s (i32.const 1))', `(i32.store offset=28 %?s ${firstAtom})`);
  const readerFlags = (value: string) => `(i64.store offset=40 align=4 %?s (i64.const ${value}))`;
  module.patch('QTS_bjson_decode', readerFlags('0'), readerFlags('0x10000000000'));
  module.patch(
    'QTS_bjson_encode',
    '(i64.store offset=28 align=4 %?s (i64.const 4295032832))',
    `(i32.store offset=28 %?s (i32.const 1)) (i32.store offset=32 %?s ${firstAtom})`,
  );
}
