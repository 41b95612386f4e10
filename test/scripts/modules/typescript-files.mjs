import { stripTypeScriptTypes } from 'node:module';
import { importInTree, print, show, write } from './fixtures/tree.js';

write({
  'a.mts': 'import { b } from "./b.cts"; export const a: number = b + 1;',
  'b.cts': 'import type { X } from "x"; const b: number = require("./c.ts").c; exports.b = b;',
  'c.ts': 'exports.c = 1 as number;',
  'enum.ts': 'enum E { A }',
  'namespace.ts': 'namespace N { export const a = 1; }',
  'property.ts': 'class A { constructor(private a: number) {} }',
  'assertion.ts': 'const a = <number>1;',
  'alias.ts': 'import fs = require("fs");',
  'node_modules/p/index.ts': '',
});
await show('chain', () => importInTree('./a.mts'));
for (const name of ['enum', 'namespace', 'property', 'assertion', 'alias', 'node_modules/p/index']) {
  await show(name, () => importInTree(`./${name}.ts`));
}
try {
  stripTypeScriptTypes('let a: = 1');
} catch (error) {
  print(error.name, error.code);
}
print(JSON.stringify(stripTypeScriptTypes('const f = <T,>(a: T, b?: number): T => a!;')));
