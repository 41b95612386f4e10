/** Takes functions from warm to compiled, and compiles them again when the interpreter has noted something new. */
import type { Heap } from '../heap.ts';
import type { Pointer } from '../interface.ts';
import { Bytecode, Text } from '../layout.ts';
import type { Linker } from '../linker.ts';
import { expression } from '../wasm/code.ts';
import { Callees } from './callees.ts';
import { compileFunction } from './function.ts';
import { HELPERS } from './helpers.ts';
import { Imports, typesOf } from './imports.ts';
import type { Task } from './machine.ts';
import { checksumOf, Feedback, type Layout, type Plan, planOf, writeProfile } from './profile.ts';
import { profilesIn } from './profiles.ts';
import { CalleeNote, MAX_PROFILES, Note, PATIENCE_PER_INSTRUCTION, Profile, Root, Seen } from './records.ts';
import { check, Refusal, type Source, unlessRefused } from './source.ts';

export interface Workshop {
  readonly heap: Heap;
  readonly linker: Linker;
  /** Of some warm functions, by profile, so that each is read only once. */
  readonly plans: Map<Pointer, Plan>;
  /** Zeroed guest memory, or 0 if the guest cannot spare it. */
  allocate(size: number): Pointer;
  checkTime(): void;
}

const FIRST_PATIENCE = 600;
const MAX_VERSIONS = 8;
const POLLS_TO_RETRY = 12;
export const MAX_BATCH_BYTES = 60_000;
const WASM_BYTES_PER_BYTE = 12;
const ENDLESS = 2 ** 30;
const [MAX_KEPT_PLANS, MAX_KEPT_PLAN_BYTES] = [48, 1500];
const LATIN1 = 256;

const isStressed = ({ mode }: Linker): boolean => mode === 'eager' || mode === 'failing';

function setHalf({ bytes }: Heap, address: Pointer, half: number): void {
  bytes[address] = half;
  bytes[address + 1] = half >> 8;
}

function prepareRoots(workshop: Workshop): void {
  const { heap } = workshop;
  if (heap.word(Root.profiles) !== 0) return;
  const tables = MAX_PROFILES * 4 + CalleeNote.table + CalleeNote.count * CalleeNote.size;
  const profiles = workshop.allocate(tables + LATIN1 * 4);
  check(profiles !== 0, 'no memory');
  const characters = profiles + tables;
  for (let character = 0; character < LATIN1; character++)
    heap.setWord(characters + character * 4, heap.wasm.newCharacter(character));
  heap.setWord(Root.log, profiles + MAX_PROFILES * 4);
  heap.setWord(Root.characters, characters);
  heap.setWord(Root.profiles, profiles);
}

function freeNumber(heap: Heap): number {
  const profiles = heap.word(Root.profiles);
  const last = heap.word(Root.lastProfile) >>> 0;
  // A few tries are enough: they fail only when nearly every number is taken.
  for (let step = 1; step <= 64; step++) {
    const number = (last + step) % MAX_PROFILES;
    heap.setWord(Root.lastProfile, number);
    if (number !== 0 && heap.word(profiles + number * 4) === 0) return number;
  }
  throw new Refusal('too many profiles');
}

function setPatience(heap: Heap, profile: Pointer, patience: number, joinsBelow: number): void {
  heap.setWord(profile + Profile.patience, patience);
  heap.setWord(profile + Profile.joinsBelow, joinsBelow);
}

/** No note may lead to a wrong result. */
function scribble({ bytes }: Heap, profile: Pointer, { entries }: Layout): void {
  for (let at = profile + Profile.size, seed = profile; at < profile + entries; at++) {
    seed = (Math.imul(seed, 1_103_515_245) + 12_345) | 0;
    const isFlagsTop = (at - profile) % Note.size === Note.flags + 1;
    bytes[at] = isFlagsTop
      ? (Seen.ran >> 8) | (seed >>> 31)
      : (1 << (seed >>> 29)) | ((seed >>> 8) & (seed >>> 16) & (seed >>> 21));
  }
}

/** Gives a function a profile, so that the interpreter takes notes on it. */
export function warmUp(workshop: Workshop, bytecode: Pointer): void {
  const { heap, linker, plans } = workshop;
  heap.bytes[bytecode + Bytecode.wasWarm] = 1;
  unlessRefused(() => {
    prepareRoots(workshop);
    const plan = planOf(heap, bytecode);
    const { source, graph, layout } = plan;
    check(linker.hasRoom(source.codeLength * WASM_BYTES_PER_BYTE), 'no room for code');
    const number = freeNumber(heap);
    const profile = workshop.allocate(layout.size);
    check(profile !== 0, 'no memory');
    writeProfile(heap, profile, source, graph, layout);
    plans.delete(profile);
    if (plans.size < MAX_KEPT_PLANS && source.codeLength < MAX_KEPT_PLAN_BYTES) plans.set(profile, plan);
    setPatience(heap, profile, isStressed(linker) ? 0 : FIRST_PATIENCE, FIRST_PATIENCE / 2);
    heap.setWord(heap.word(Root.profiles) + number * 4, profile);
    heap.setWord(Root.profileCount, Math.max(heap.word(Root.profileCount), number + 1));
    setHalf(heap, bytecode + Bytecode.profile, number);
    // With failing guards, a third of all functions first gather a few notes, and another third get nonsense.
    const third = linker.mode === 'failing' ? source.codeLength % 3 : -1;
    if (third === 0) scribble(heap, profile, layout);
    if (linker.mode === 'eager' || third === 0 || third === 1) compileTogether(workshop, [profile]);
  });
}

/** It keeps the code that it has. With none, the interpreter forgets its profile. */
function settle({ heap }: Workshop, profile: Pointer): void {
  setPatience(heap, profile, ENDLESS, -ENDLESS);
  heap.setWord(profile + Profile.isSettled, 1);
}

function waitForNews({ heap, linker }: Workshop, { profile, source, feedback }: Task, mayRetry: boolean): void {
  const versions = heap.word(profile + Profile.versions) & 15;
  heap.setWord(
    profile + Profile.pollsToRetry,
    mayRetry && versions < MAX_VERSIONS / 2 ? POLLS_TO_RETRY << versions : 0,
  );
  const size = source.instructions.filter(({ pc }) => feedback.flags(pc) & Seen.ran).length;
  const patience = isStressed(linker)
    ? 40 << versions
    : (FIRST_PATIENCE * 4 + size * PATIENCE_PER_INSTRUCTION * 4) << versions;
  setPatience(heap, profile, Math.min(patience, ENDLESS), patience >> 1);
}

const commonTo = (workshop: Workshop): Pick<Task, 'isFailing' | 'memory'> => ({
  isFailing: workshop.linker.mode === 'failing',
  memory: { allocate: (size) => workshop.allocate(size), setWord: (at, word) => workshop.heap.setWord(at, word) },
});

/** Undefined if there is nothing to compile, or nothing new to compile it with. */
function taskFor(workshop: Workshop, profile: Pointer, callees: Callees): Task | undefined {
  const { heap, linker } = workshop;
  const versions = heap.word(profile + Profile.versions) >>> 0;
  settle(workshop, profile);
  check(versions < MAX_VERSIONS, 'compiled too often');
  check(linker.hasRoom(0), 'no room for code');
  const { source, graph, layout } = workshop.plans.get(profile) ?? planOf(heap, heap.word(profile + Profile.bytecode));
  workshop.plans.delete(profile);
  const feedback = new Feedback(heap, profile, source, layout);
  const isThorough = isStressed(linker) || versions === MAX_VERSIONS - 1;
  const calleeAt = callees.of(source);
  const task = { source, graph, layout, feedback, profile, isThorough, calleeAt, ...commonTo(workshop) };
  const checksum = checksumOf(feedback);
  const isNews = versions === 0 || checksum !== heap.word(profile + Profile.checksum);
  heap.setWord(profile + Profile.checksum, checksum);
  heap.setWord(profile + Profile.versions, versions + Number(isNews));
  if (isNews) return task;
  heap.setWord(profile + Profile.isSettled, 0);
  heap.setWord(profile + Profile.joinsBelow, 0);
  heap.setWord(profile + Profile.patience, isStressed(linker) ? 5000 : 100_000 + source.codeLength * 200);
  return undefined;
}

/** For a profiler. */
function nameOf({ bytes, words }: Heap, { address, stringOf }: Source): string {
  const string = stringOf(words[(address + Bytecode.name) >> 2] as number);
  const length = string === 0 ? 0 : Math.min((words[(string + Text.length) >> 2] as number) & 0xff, 40);
  const name = String.fromCharCode(...bytes.subarray(string + Text.characters, string + Text.characters + length));
  return `js:${name.replace(/\W/g, '')}`;
}

function* link(workshop: Workshop, tasks: readonly Task[]): Generator<void> {
  const { heap, linker } = workshop;
  const imports = new Imports(heap.wasm.firstHelper());
  const { builder } = imports;
  // What has no code yet is called through the table's first place.
  const mode = { index: 0, offset: expression((code) => code.i32(0)) };
  builder.module.elements.push({ mode, type: 'funcref', items: [imports.helper('callSlowly')] });
  const done: ({ task: Task } & ReturnType<typeof compileFunction>)[] = [];
  for (const task of tasks) {
    try {
      done.push({ task, ...compileFunction(task, imports) });
    } catch (error) {
      // A fault in the compiler must not end a program, but tests must not miss it.
      if (!(error instanceof Refusal) && isStressed(linker)) throw error;
    }
    yield;
  }
  for (const [index, { task, code }] of done.entries()) {
    const declared = builder.declare(...typesOf(HELPERS.callSlowly), nameOf(heap, task.source));
    builder.define(declared, code);
    builder.export(String(index), declared);
  }
  const first = done.length === 0 ? 0 : linker.link(builder.finish());
  if (first === 0) return;
  for (const [index, { task, padding, entries, hasColdCallees }] of done.entries()) {
    const { profile, source } = task;
    setHalf(heap, source.address + Bytecode.compiled, first + index);
    heap.setWord(profile + Profile.padding, Math.max(padding, heap.word(profile + Profile.padding)));
    heap.bytes.fill(0, profile + Profile.openEntries, profile + Profile.size);
    for (const entry of entries)
      (heap.bytes[profile + Profile.openEntries + (entry >> 3)] as number) |= 1 << (entry & 7);
    heap.setWord(profile + Profile.isSettled, 0);
    waitForNews(workshop, task, hasColdCallees);
  }
}

/** Makes one module, and yields after each function that it has worked on. */
export function* compileInSteps(workshop: Workshop, profiles: readonly Pointer[]): Generator<void> {
  const tasks: Task[] = [];
  const callees = new Callees(workshop.heap, commonTo(workshop));
  for (const profile of profiles) {
    const task = unlessRefused(() => taskFor(workshop, profile, callees));
    if (task !== undefined) tasks.push(task);
    yield;
  }
  if (tasks.length > 0) yield* link(workshop, tasks);
}

export function compileTogether(workshop: Workshop, profiles: readonly Pointer[]): void {
  for (const _ of compileInSteps(workshop, profiles)) workshop.checkTime();
}

const nearlyDue = (heap: Heap): Pointer[] =>
  profilesIn(heap).filter((profile) => heap.word(profile + Profile.patience) < heap.word(profile + Profile.joinsBelow));

/** Compiles the functions that are due or nearly due, in one module. Returns whether some did not fit in it. */
export function compileDue(workshop: Workshop): boolean {
  const { heap } = workshop;
  const profiles: Pointer[] = [];
  let bytes = 0;
  for (const profile of nearlyDue(heap)) {
    if (bytes > MAX_BATCH_BYTES) break;
    profiles.push(profile);
    bytes += 100 + (heap.word(heap.word(profile + Profile.bytecode) + Bytecode.codeLength) & 0xffff);
  }
  compileTogether(workshop, profiles);
  return bytes > MAX_BATCH_BYTES;
}
