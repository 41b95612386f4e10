/** Finds the small function that a call has always led to, with its own notes, so that it can be written in line. */
import type { Heap } from '../heap.ts';
import type { Pointer } from '../interface.ts';
import { Bytecode } from '../layout.ts';
import type { Callee, Task } from './machine.ts';
import { Feedback, planOf } from './profile.ts';
import { CalleeNote, MAX_PROFILES, Profile, Root } from './records.ts';
import { check, type Source, unlessRefused } from './source.ts';

const MAX_CODE_BYTES = 160;
const MAX_VARIABLES = 10;

/** Serves the functions of one module, so that each callee is read once. */
export class Callees {
  readonly #heap: Heap;
  readonly #common: Pick<Task, 'isFailing' | 'memory'>;
  readonly #known = new Map<Pointer, Callee | undefined>();

  constructor(heap: Heap, common: Pick<Task, 'isFailing' | 'memory'>) {
    this.#heap = heap;
    this.#common = common;
  }

  of({ codeAddress, realm }: Source): Task['calleeAt'] {
    const heap = this.#heap;
    return (pc) => {
      const note = heap.word(Root.log) + CalleeNote.table + ((codeAddress + pc) % CalleeNote.count) * CalleeNote.size;
      const bytecode = heap.word(note + CalleeNote.bytecode);
      if (heap.word(note + CalleeNote.call) !== codeAddress + pc || !(bytecode > 0)) return undefined;
      if (heap.word(bytecode + Bytecode.codeLength) > MAX_CODE_BYTES) return undefined;
      if (heap.bytes[bytecode + Bytecode.wasWarm] === 0) return 'cold';
      if (!this.#known.has(bytecode))
        this.#known.set(
          bytecode,
          unlessRefused(() => this.#read(bytecode)),
        );
      const callee = this.#known.get(bytecode);
      return callee?.task.source.realm === realm ? callee : undefined;
    };
  }

  #read(bytecode: Pointer): Callee {
    const heap = this.#heap;
    const number = heap.word(bytecode + Bytecode.profile) >>> 16;
    const profile = heap.word(heap.word(Root.profiles) + (number % MAX_PROFILES) * 4);
    // The note holds no reference, so only its profile shows that the function is still there.
    check(profile > 0 && heap.word(profile + Profile.bytecode) === bytecode, 'a callee with no notes');
    const { source, graph, layout } = planOf(heap, bytecode);
    const isSimple = !source.isSuspendable && !source.isShared.includes(true) && graph.loopCount === 0;
    check(isSimple && source.variableCount <= MAX_VARIABLES, 'a callee that needs a frame');
    const feedback = new Feedback(heap, profile, source, layout);
    const calleeAt = this.of(source);
    return {
      task: { source, graph, layout, feedback, profile, isThorough: false, calleeAt, ...this.#common },
      number,
      accept: () => heap.setWord(profile + Profile.isInlined, 1),
      refuse: () => this.#known.set(bytecode, undefined),
    };
  }
}
