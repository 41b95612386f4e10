/**
 * Code that is compiled at run time needs a place in the engine's table, its stack pointer and its fuel.
 * `runtime/engine/linker.ts` links it.
 *
 * In C: nothing. The table may grow, and four more things are exported.
 */
import { SP } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/linker.test.js', 'linked functions get places in the table'];

export function apply(module: WatModule): void {
  let table = '';
  module.editHeader((header) =>
    header.replace(/\(table (\S+) (\d+)(?: \d+)?/, (_, name, size) => {
      table = name;
      return `(table ${name} ${size}`;
    }),
  );
  module.add(`
    (export "table" (table ${table}))
    (export "stackPointer" (global ${SP}))
    (export "fuel" (global $fuel))
    (export "refuel" (func $refuel))`);
}
