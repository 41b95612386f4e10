/** Keeps in locals what a block reads more than once: a captured variable, and an array's elements and their count. */
import { JSObject } from '../layout.ts';
import type { Machine } from './machine.ts';
import type { Instruction } from './source.ts';
import type { Kept, Value } from './values.ts';

const MAX_LOOK_AHEAD = 80;
/** Each takes three locals. */
const MAX_KEPT = 12;

/** A captured variable is known by the complement of its index. */
const keyOf = ({ name, operand, isOfVariable }: Instruction): number | undefined =>
  isOfVariable ? operand : name.startsWith('get_var') ? ~operand : undefined;

export class Repeats {
  readonly #m: Machine;
  readonly #locals = new Map<number, Kept['locals']>();

  constructor(m: Machine) {
    this.#m = m;
  }

  /** The value of a captured variable, which `read` gives if it is not at hand. */
  captured(index: number, read: () => Value): Value {
    const m = this.#m;
    const kept = m.state.kept.find(({ key }) => key === ~index);
    if (kept?.value !== undefined) return m.copyOf(kept.value);
    const value = read();
    const locals = this.#localsIfReadAgain(~index);
    if (locals === undefined) return value;
    locals.value ??= m.local('i64');
    m.boxed(value).set(locals.value);
    this.#keep({ key: ~index, locals, value: value.movedTo('boxed', locals.value, value.kinds) });
    return value;
  }

  /** What is at hand of an array, once its class has been checked. */
  array(array: Value): Required<Kept>['array'] | undefined {
    return this.#find(array)?.array;
  }

  /** After the check of an array's class. */
  keepArray(array: Value, classId: number): void {
    const m = this.#m;
    const kept = this.#find(array);
    const key = array.form === 'variable' ? array.index : kept?.key;
    const locals = key === undefined ? undefined : this.#localsIfReadAgain(key);
    if (key === undefined || locals === undefined) return;
    locals.count ??= m.local('i32');
    locals.elements ??= m.local('i32');
    const { count, elements } = locals;
    m.word(array).i32_load(JSObject.elementCount).set(count);
    m.word(array).i32_load(JSObject.elements).set(elements);
    this.#keep({ key, locals, value: kept?.value?.withKinds(array.kinds), array: { classId, count, elements } });
  }

  #find({ form, index, id }: Value): Kept | undefined {
    return this.#m.state.kept.find(({ key, value }) => (form === 'variable' ? key === index : value?.id === id));
  }

  #keep(kept: Kept): void {
    const { state } = this.#m;
    state.kept = [kept, ...state.kept.filter(({ key }) => key !== kept.key)];
  }

  #localsIfReadAgain(key: number): Kept['locals'] | undefined {
    const m = this.#m;
    const isOnStack = key >= 0 && m.stack.filter(({ form, index }) => form === 'variable' && index === key).length > 1;
    if (!isOnStack && !this.#isReadBeforeCall(key)) return undefined;
    if (!this.#locals.has(key) && this.#locals.size < MAX_KEPT) this.#locals.set(key, {});
    return this.#locals.get(key);
  }

  #isReadBeforeCall(key: number): boolean {
    const { upcoming } = this.#m;
    for (let at = upcoming.length - 1; at >= 0 && at >= upcoming.length - MAX_LOOK_AHEAD; at--) {
      const instruction = upcoming[at] as Instruction;
      if (keyOf(instruction) === key) return true;
      if (instruction.name === 'call') return false;
    }
    return false;
  }
}
