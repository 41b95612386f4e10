import fs, { readFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import * as path from 'node:path';

console.log(readFileSync === fs.readFileSync, path.join === path.default.join, Object.keys(path));
console.log((await import('path')) === path);
fs.readFileSync = () => 'patched';
console.log(readFileSync === fs.readFileSync);
syncBuiltinESMExports();
console.log(readFileSync());
