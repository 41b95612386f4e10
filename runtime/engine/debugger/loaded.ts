/** Finds the scripts that were compiled before a debugger came, from those of their functions that are still alive. */
import { functionsIn } from '../function-text.ts';
import type { Heap } from '../heap.ts';
import type { Pointer } from '../interface.ts';
import { Bytecode } from '../layout.ts';
import { splitOrigin } from '../positions.ts';
import { atomAt, isTopLevel, Record, recordsOf, textOf } from './records.ts';

interface Loaded {
  text: string;
  functions: Pointer[];
}

/** The top level of a CommonJS module is freed once it has run, and its text with it. `readModule` gets that again. */
export function loadedScripts(
  heap: Heap,
  isWanted: (file: string) => boolean,
  readModule: (file: string) => unknown,
): Loaded[] {
  const originOf = (bytecode: Pointer) => atomAt(heap, bytecode + Bytecode.filename);
  const all = recordsOf(heap, Record.bytecode).filter((each) => isWanted(splitOrigin(originOf(each)).file));
  // Reading a module runs `lib`, and so perhaps the collector.
  for (const each of all) heap.retain(each);
  const inner = new Set<Pointer>();
  const scripts = new Map<unknown, Loaded>();
  // A function is made after those inside it, but a collection changes the order.
  for (const each of all) if (!inner.has(each)) for (const child of functionsIn(heap, each).slice(1)) inner.add(child);
  for (const root of all.filter((each) => !inner.has(each))) {
    const functions = functionsIn(heap, root);
    const own = textOf(heap, root) || `(${textOf(heap, functions[1] ?? root)})`;
    if (isTopLevel(heap, root)) scripts.set(root, { text: own, functions });
    else if (own.startsWith('function (exports, require')) scripts.set(root, { text: `(${own})`, functions });
    else {
      const origin = originOf(root);
      const script = scripts.get(origin) ?? { text: `${readModule(splitOrigin(origin).file) ?? ''}`, functions: [] };
      scripts.set(origin, script);
      // The file may have changed since, or a hook may have given other text for it.
      if (script.text.includes(own)) script.functions = script.functions.concat(functions);
    }
  }
  return [...scripts.values()];
}
