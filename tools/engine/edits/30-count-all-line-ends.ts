/**
 * Only LF ended a line in the places that errors give. In JavaScript so do a lone CR, U+2028 and U+2029.
 *
 * In C: `get_line_col` and `get_line_col_cached` ask a new function whether a byte is the last of a line.
 */
import type { WatModule } from '../wat.ts';

export const test = ['test/cli/error-places.test.js', 'lines may end in %j'];

export function apply(module: WatModule): void {
  module.add(`
    (func $endsLine (param $at i32) (result i32) (local $byte i32)
      (local.set $byte (i32.load8_s %at))
      (if (i32.gt_s %byte (i32.const 13)) (then (return (i32.const 0))))
      (if (i32.eq %byte (i32.const 13)) (then (return (i32.ne (i32.load8_u offset=1 %at) (i32.const 10)))))
      ;; The two separators are E2 80 A8 and E2 80 A9.
      (if (i32.eq (i32.and %byte (i32.const 0xfe)) (i32.const 0xa8))
        (then (return (i32.eq (i32.load16_u align=1 (i32.sub %at (i32.const 2))) (i32.const 0x80e2)))))
      (i32.eq %byte (i32.const 10)))`);
  const { at } = module.find('get_line_col', '(i32.load8_s *at)');
  module.patch('get_line_col', '(i32.eq (i32.and * (i32.const 255)) (i32.const 10))', `(call $endsLine ${at})`);
  module.patch(
    'get_line_col_cached',
    '(i32.eq (local.tee ?byte (i32.load8_s *at)) (i32.const 10))',
    '(block (result i32) (local.set ?byte (i32.load8_s *at)) (call $endsLine *at))',
  );
}
