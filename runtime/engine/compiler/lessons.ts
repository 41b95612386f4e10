/**
 * What guests of one snapshot have noted about its functions, and how that becomes code for the next ones.
 *
 * Only notes pass from one guest to another, and compiled code checks every note. The code itself is made from the
 * snapshot's own memory, before any guest has run in it.
 */
import type { Heap } from '../heap.ts';
import type { Pointer } from '../interface.ts';
import { Bytecode, JSObject, Runtime } from '../layout.ts';
import { planOf } from './profile.ts';
import { profilesIn } from './profiles.ts';
import { Note, PATIENCE_PER_INSTRUCTION, Profile, Root } from './records.ts';
import { unlessRefused } from './source.ts';
import { compileInSteps, MAX_BATCH_BYTES, type Workshop, warmUp } from './tiers.ts';

/** The notes on each function, by the address of its bytecode. */
export type Lessons = Map<Pointer, Uint8Array>;

const MAX_LESSON_BYTES = 2 << 20;
const BYTECODE_RECORD = 1;
/** Below this many runs of each instruction, filling the caches would cost a new guest more than the code saves. */
const FEWEST_RUNS = 4;
const FEWEST_STEPS = 200;

function isWorthCompiling(heap: Heap, profile: Pointer): boolean {
  if (heap.word(profile + Profile.versions) !== 0) return true;
  // Until the first compilation, patience grows twice as fast as `joinsBelow`, and loses one for each step.
  const earned = heap.word(profile + Profile.joinsBelow) * 2;
  const steps = earned - heap.word(profile + Profile.patience);
  return steps >= FEWEST_STEPS + (earned / PATIENCE_PER_INSTRUCTION) * FEWEST_RUNS;
}

/** Adds the notes of a guest that has ended, on functions below `end`. Returns whether any of them is new. */
export function learn(heap: Heap, lessons: Lessons, end: Pointer): boolean {
  let kept = [...lessons.values()].reduce((sum, { length }) => sum + length, 0);
  let read = 0;
  let isNew = false;
  for (const profile of profilesIn(heap)) {
    const bytecode = heap.word(profile + Profile.bytecode);
    if (!(read < MAX_LESSON_BYTES && bytecode < end && isWorthCompiling(heap, profile))) continue;
    const notes = heap.bytes.subarray(profile + Profile.size, heap.word(profile + Profile.entries));
    if (notes.length === 0 || (!lessons.has(bytecode) && kept + notes.length > MAX_LESSON_BYTES)) continue;
    const lesson = lessons.get(bytecode) ?? new Uint8Array(notes.length);
    if (lesson.length !== notes.length) continue;
    read += notes.length;
    kept += lessons.has(bytecode) ? 0 : notes.length;
    lessons.set(bytecode, lesson);
    // A guest's notes start from the lesson, so the latest have all that came before, but for what has never run in it.
    for (let at = 0; at < notes.length; at++) {
      const byte = notes[at] as number;
      isNew ||= byte !== 0 && lesson[at] !== byte;
      if (byte !== 0) lesson[at] = byte;
    }
  }
  return isNew;
}

function* functionsIn(heap: Heap): Iterable<Pointer> {
  const head = heap.runtime + Runtime.objects;
  for (
    let link = heap.word(head), left = heap.bytes.length >> 5;
    link !== head && left > 0;
    link = heap.word(link), left--
  ) {
    const record = link - JSObject.link;
    if (((heap.bytes[record + JSObject.bits] as number) & 15) === BYTECODE_RECORD) yield record;
  }
}

/** Copies the notes that the compiler reads, and so none of the shapes' hashes. Returns the size of the function. */
function copyNotes(heap: Heap, profile: Pointer, bytecode: Pointer, lesson: Uint8Array): number {
  const { source, layout } = planOf(heap, bytecode);
  const copy = (start: number, end: number) =>
    heap.bytes.set(lesson.subarray(start, end), profile + Profile.size + start);
  for (const { pc, opcode } of source.instructions) {
    copy(pc * Note.size, (pc + 1) * Note.size);
    if (opcode.format === 'atom') copy(pc * Note.size + Note.index, pc * Note.size + Note.index + 2);
  }
  copy(layout.loops - Profile.size, layout.entries - Profile.size);
  return source.codeLength;
}

/** Compiles the functions of a freshly restored snapshot that there are lessons on, as many as fit in one module. */
export function* teach(workshop: Workshop, lessons: Lessons): Generator<void> {
  const { heap } = workshop;
  const profiles: Pointer[] = [];
  let bytes = 0;
  for (const bytecode of [...functionsIn(heap)].filter((each) => lessons.has(each))) {
    if (bytes > MAX_BATCH_BYTES) break;
    if (heap.bytes[bytecode + Bytecode.wasWarm] === 0) warmUp(workshop, bytecode);
    const number = heap.word(bytecode + Bytecode.profile) >>> 16;
    if (number === 0) continue;
    const profile = heap.word(heap.word(Root.profiles) + number * 4);
    bytes += unlessRefused(() => copyNotes(heap, profile, bytecode, lessons.get(bytecode) as Uint8Array)) ?? 0;
    profiles.push(profile);
    yield;
  }
  yield* compileInSteps(workshop, profiles);
}
