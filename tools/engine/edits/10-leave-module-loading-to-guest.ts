/**
 * `lib` resolves and links ES modules itself, so compiling one must not, and `import()` goes to `lib` whole.
 *
 * In C: `js_resolve_module` does nothing, and `js_dynamic_import_job` passes its arguments to the hook.
 */
import { callHook } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

export const test = [
  'test/engine/hooks.test.js',
  'modules are linked by the guest, which also gets their attributes and import()',
];

export function apply(module: WatModule): void {
  module.replace('js_resolve_module', '(param i32) (param i32) (result i32) (i32.const 0)');
  module.replace(
    'js_dynamic_import_job',
    `(param $ctx i32) (param $count i32) (param $args i32) (result i64) ${callHook('dynamicImport', 5)}`,
  );
}
