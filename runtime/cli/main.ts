// Where the command line starts. Node compiles this file afresh each time, so it only chooses a thread for the guest.

import { closeSync, openSync, readFileSync, readSync } from 'node:fs';
import { hasHostFlags } from '#platform/host-flags';
import { MAIN_THREAD_STACK_KB } from '../platform/stack.ts';
import { loadGuestBundle } from './code-cache.ts';

/** The environment, and Node's own frames beyond the limit that V8 keeps to. */
const SPARE_STACK_BYTES = 400 * 1024;

/** Windows gives the main thread what the program's header asks for: SizeOfStackReserve, in the PE32+ format. */
function stackOfExecutable(): number {
  const header = Buffer.alloc(1024);
  const fd = openSync(process.execPath, 'r');
  readSync(fd, header);
  closeSync(fd);
  const optional = header.readUInt32LE(0x3c) + 24;
  return header.readUInt16LE(optional) === 0x20b ? header.readUInt32LE(optional + 72) : 0;
}

/** V8 takes the flag's word for it, so on a smaller stack deep recursion would crash. macOS does not say what there is. */
function hasDeepStack(): boolean {
  if (!hasHostFlags()) return false;
  const argumentBytes = process.argv.reduce((sum, word) => sum + Buffer.byteLength(word) + 9, 0);
  try {
    const limit =
      process.platform === 'win32'
        ? stackOfExecutable()
        : /^Max stack size +(\w+)/m.exec(readFileSync('/proc/self/limits', 'utf8'))?.[1];
    return limit === 'unlimited' || Number(limit) >= MAIN_THREAD_STACK_KB * 1024 + argumentBytes + SPARE_STACK_BYTES;
  } catch {
    return false;
  }
}

const startOnWorker = (args: string[]): void =>
  (require('./cli-thread.cjs') as typeof import('./thread.ts')).startOnWorker(args);

const args = process.argv.slice(2);
// Only another thread can end a guest that is stuck in a system call.
const mayBeTimed = args.some((word) => word.startsWith('--timeout'));

if (mayBeTimed || !hasDeepStack()) startOnWorker(args);
else {
  const { guest, cache } = loadGuestBundle();
  guest.startOnMainThread(args, cache, startOnWorker);
}
