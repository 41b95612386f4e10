/**
 * The engine looks up the offset of a local time as if it were UTC, which is an hour off near a clock change.
 *
 * In C: `getTimezoneOffset` asks the host, and `set_date_fields` tells it that the time is a local one.
 */
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/hooks.test.js', 'local time is right on both sides of a clock change'];

export function apply(module: WatModule): void {
  const ask = (isLocal: number) =>
    `(param $time i64) (result i32) (call $host.timeZoneOffset (f64.convert_i64_s %time) (i32.const ${isLocal}))`;
  module.replace('getTimezoneOffset', ask(0));
  module.add(`(func $offsetOfLocalTime ${ask(1)})`);
  module.patch('set_date_fields', '(call $getTimezoneOffset', '(call $offsetOfLocalTime');
}
