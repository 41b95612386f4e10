/** Finds the top-level `await`s that are still waiting. */
import type { Excerpt } from '../wording/failure.ts';
import type { Heap } from './heap.ts';
import { Bytecode, JSObject, Module, Tag } from './layout.ts';
import { excerptAt, locate, splitOrigin } from './positions.ts';
import { readAtom } from './primitives.ts';

/** Padding in a function object, where the engine notes how far its code had got when it was last suspended. */
export const SUSPENDED_PC = 28;
const LOADED_MODULES = 236;
const EVALUATING_ASYNC = 4;
const MAX_MODULES = 1 << 20;
const MAX_FOUND = 8;

export interface StalledAwait extends Excerpt {
  file: string;
  line: number;
  column: number;
}

/** Each is given once. */
export function takeStalledAwaits(heap: Heap): StalledAwait[] {
  const found: StalledAwait[] = [];
  const head = heap.context + LOADED_MODULES;
  let link = heap.word(head + 4);
  for (let count = 0; link !== head && count < MAX_MODULES && found.length < MAX_FOUND; count++) {
    const record = link - Module.link;
    link = heap.word(link + 4);
    const isWaiting =
      heap.bytes[record + Module.status] === EVALUATING_ASYNC && heap.bytes[record + Module.hasTopLevelAwait] !== 0;
    if (!isWaiting || heap.word(record + Module.pendingDependencies) !== 0) continue;
    if (heap.tag(record + Module.function) !== Tag.object) continue;
    const callee = heap.word(record + Module.function);
    const bytecode = heap.word(callee + JSObject.payload);
    const offset = heap.word(callee + SUSPENDED_PC) - heap.word(bytecode + Bytecode.code) - 1;
    if (!(offset >= 0 && offset < heap.word(bytecode + Bytecode.codeLength))) continue;
    heap.setWord(callee + SUSPENDED_PC, 0);
    const { file, adjust } = splitOrigin(readAtom(heap, heap.word(bytecode + Bytecode.filename)) ?? '');
    found.push({ file, ...adjust(locate(heap, bytecode, offset, 'call')), ...excerptAt(heap, bytecode, offset) });
  }
  return found;
}
