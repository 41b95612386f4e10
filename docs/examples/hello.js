import { readFile } from 'node:fs/promises';

setImmediate(() => console.log('3. an immediate'));
queueMicrotask(() => console.log('2. a microtask'));
console.log('1. Hello from minirt', process.versions.minirt);

const lines = (await readFile(import.meta.filename, 'utf8')).trimEnd().split('\n');
setImmediate(() => console.log(`4. this file has ${lines.length} lines`));
