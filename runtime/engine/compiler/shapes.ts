/**
 * The instructions of a function that have only ever met one and the same shape share a check, and know where their
 * properties lie. No shape is in the code: a record in guest memory lists the properties, and caches a shape that has them all.
 */
import { JSObject } from '../layout.ts';
import type { Machine } from './machine.ts';
import { Seen, ShapeCheck } from './records.ts';
import { check } from './source.ts';
import type { Value } from './values.ts';

interface Group {
  readonly record: number;
  /** By atom: its index, doubled, plus one if it must be writable. */
  readonly fields: Map<number, number>;
}

const NOT_PLAIN = Seen.inherited | Seen.added | Seen.effect | Seen.twoShapes | Seen.manyIndexes | Seen.misguessed;

export class Shapes {
  readonly #m: Machine;
  /** By the hash that the notes have of the shape. */
  readonly #groups = new Map<number, Group>();
  readonly #uses = new Map<number, number>();

  constructor(m: Machine) {
    this.#m = m;
    if (m.task.isThorough) return;
    for (const { pc, name } of m.source.instructions) {
      const hash = /^(get|put)_field/.test(name) ? this.#hashAt(pc) : 0;
      if (hash !== 0) this.#uses.set(hash, (this.#uses.get(hash) ?? 0) + 1);
    }
  }

  /** Checks the object's shape if that has not been done, and gives the index of the property. -1 if it cannot. */
  indexIn(object: Value, atom: number, isWriting: boolean): number {
    const m = this.#m;
    const { pc } = m.instruction;
    const hash = this.#hashAt(pc);
    const index = m.task.feedback.index(pc);
    // A check of its own serves a single use as well, and takes a new shape without leaving.
    if (hash === 0 || index < 0 || (m.nesting === 0 && (this.#uses.get(hash) ?? 0) < 2)) return -1;
    const group = this.#groupOf(hash);
    const known = group.fields.get(atom) ?? index * 2;
    if (known >> 1 !== index) return -1;
    group.fields.set(atom, known | Number(isWriting));
    const key = object.form === 'variable' ? object.index : ~object.id;
    if (!m.state.shaped.some((each) => each.key === key && each.record === group.record)) {
      this.#check(object, group);
      m.state.shaped = [...m.state.shaped, { key, record: group.record }];
    }
    return index;
  }

  /** After the last instruction, when the lists are complete. */
  finish(): void {
    const { memory } = this.#m.task;
    for (const { record, fields } of this.#groups.values()) {
      const words = [...fields].flat();
      const list = this.#allocate(words.length * 4 + 4);
      for (const [at, word] of words.entries()) memory.setWord(list + at * 4, word);
      memory.setWord(record + ShapeCheck.fields, list);
    }
  }

  #hashAt(pc: number): number {
    const { feedback } = this.#m.task;
    return (feedback.flags(pc) & (Seen.own | NOT_PLAIN)) === Seen.own ? feedback.shape(pc) : 0;
  }

  #allocate(size: number): number {
    const start = this.#m.task.memory.allocate(size);
    check(start !== 0, 'no memory');
    return start;
  }

  #groupOf(hash: number): Group {
    const group = this.#groups.get(hash) ?? { record: this.#allocate(ShapeCheck.size), fields: new Map() };
    this.#groups.set(hash, group);
    return group;
  }

  #check(object: Value, { record }: Group): void {
    const m = this.#m;
    m.guarded();
    m.word(object).i32_load(JSObject.shape);
    m.wordAt(record)
      .i32_ne()
      .if(() => {
        m.word(object).i32(record);
        m.call('checkShape').i32_eqz();
        m.exitIf();
      });
  }
}
