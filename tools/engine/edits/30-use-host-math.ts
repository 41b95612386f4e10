/**
 * The C library's versions of these functions differ from V8's in the last place, for up to a tenth of their inputs.
 * V8 calls such an import as directly as a function of the module.
 *
 * In C: they are the host's own, imported from `Math`.
 */
import { HOST_MATH } from '../symbols/built-ins.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/numbers.test.js', "the other functions of Math give the host's bits"];

export function apply(module: WatModule): void {
  const imports = HOST_MATH.map((name) => `(import "Math" "${name}" (func $Math.${name} (param f64) (result f64)))`);
  module.addImports(imports);
  for (const name of HOST_MATH) module.replace(name, `(param $x f64) (result f64) (call $Math.${name} %x)`);
}
