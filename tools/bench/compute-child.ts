/** Loads one program into a process that has run nothing yet, then calls it whenever the parent asks. */
import { readFileSync } from 'node:fs';
import { loadProgram } from './compute-calls.ts';
import type { RuntimeName } from './runtimes.ts';

const [name, path] = process.argv.slice(2) as [RuntimeName, string];
const { load, call, digest } = await loadProgram(name, readFileSync(path, 'utf8'));

process.on('message', async (request) => process.send?.(request === 'digest' ? await digest() : (await call()).ms));
process.on('disconnect', () => process.exit());
process.send?.(load.ms);
