/**
 * `import { a } from 'x'; export { a }` counted as a binding of its own. A module with `export *` from both that
 * module and `x` therefore found the name ambiguous, and left it out.
 *
 * In C: before `js_create_function` compiles a module, it turns each export of an imported name into `export { … }
 * from`.
 */
import { Export, Import } from '../../../runtime/engine/layout.ts';
import { FunctionDef } from '../parser.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/scripts.test.js', 'language/module-syntax.mjs'];

const CAPTURED_SIZE = 8;
const CAPTURED_NAME = 4;

export function apply(module: WatModule): void {
  const eachOf = (item: string, { list, size }: { list: number; size: number }, code: string) => `
    (local.set $${item} (i32.load offset=${list} %module))
    (loop $next.${item}
      (if (i32.lt_u %${item} (i32.add (i32.load offset=${list} %module)
          (i32.mul (i32.load offset=${list + 4} %module) (i32.const ${size})))) (then
        ${code}
        (local.set $${item} (i32.add %${item} (i32.const ${size})))
        (br $next.${item}))))`;
  const localName = `(i32.load offset=${Export.importedName} %export)`;
  const boundName = `(i32.load offset=${CAPTURED_NAME} (i32.add (i32.load offset=${FunctionDef.captured} %fd)
    (i32.mul (i32.load offset=${Import.variable} %import) (i32.const ${CAPTURED_SIZE}))))`;
  const isPlain = `(i32.eqz (i32.or (i32.load offset=${Export.isIndirect} %export) (i32.load offset=${Import.isNamespace} %import)))`;
  const passOn = `(if (i32.and ${isPlain} (i32.eq ${localName} ${boundName})) (then
    (call $JS_FreeAtom %ctx ${localName})
    (i32.store offset=${Export.importedName} %export (call $JS_DupAtom %ctx (i32.load offset=${Import.name} %import)))
    (i32.store offset=${Export.isIndirect} %export (i32.const 1))
    (i32.store %export (i32.load offset=${Import.request} %import))))`;
  module.add(`
    (func $passOnImports (param $ctx i32) (param $fd i32) (local $module i32) (local $export i32) (local $import i32)
      (if (local.tee $module (i32.load offset=${FunctionDef.module} %fd))
        (then ${eachOf('export', Export, eachOf('import', Import, passOn))})))`);
  module.prepend('js_create_function', '(call $passOnImports %ctx %def)');
}
