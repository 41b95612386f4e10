import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { tsImport } from 'tsx/esm/api';

const folder = mkdtempSync(join(tmpdir(), 'tsx-'));
writeFileSync(join(folder, 'size.mts'), 'export enum Size { S = 1, M }');
writeFileSync(
  join(folder, 'cup.mts'),
  "import { Size } from './size.mjs'; export class Cup { constructor(public size: Size = Size.M) {} }",
);
const { Cup } = await tsImport(join(folder, 'cup.mts'), import.meta.url);
console.log(new Cup());
rmSync(folder, { recursive: true });
