/**
 * A proxy could report another value, getter or setter for a property that can never change.
 *
 * In C: `js_proxy_get_own_property` compares those as well as the flags, and so holds the target's value until it ends.
 */
import { SP } from '../snippets.ts';
import { retained } from '../values.ts';
import type { WatModule } from '../wat.ts';

/** The function's frame has the target's descriptor and then the trap's: flags, value, getter and setter. */
const [TARGET, REPORTED] = [0, 32];
const [VALUE, GETTER, SETTER] = [8, 16, 24];
const [CONFIGURABLE, WRITABLE] = [1, 2];

export const test = ['test/engine/built-ins.test.js', 'a proxy cannot misreport a property that is fixed'];

export function apply(module: WatModule): void {
  const name = 'js_proxy_get_own_property';
  const field = (offset: number) => `(i64.load offset=${offset} %c_frame)`;
  const isSame = (part: number) => `(i64.eq ${field(TARGET + part)} ${field(REPORTED + part)})`;
  const mayChange = `(i32.and (i32.load offset=${TARGET} %c_frame) (i32.const ${CONFIGURABLE | WRITABLE}))`;
  module.prepend(name, '(local $fixed i64)');
  module.patch(
    name,
    '(call $js_free_desc %ctx %c_frame)',
    `(local.set $fixed ${field(TARGET + VALUE)}) (drop ${retained('fixed')}) &`,
  );
  module.patch(
    name,
    '(call $check_define_prop_flags ...)',
    `(if (result i32) ${mayChange} (then &) (else (i32.and (i32.and & (call $js_same_value %ctx %fixed ${field(REPORTED + VALUE)}))
      (i32.and ${isSame(GETTER)} ${isSame(SETTER)}))))`,
  );
  module.patch(name, `(global.set ${SP} (i32.add`, '(call $JS_FreeValue %ctx %fixed) &');
}
