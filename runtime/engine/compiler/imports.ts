/** What the functions of one module import from the engine, each on first use. */
import { Op, type OpcodeName } from '../opcodes.ts';
import { ModuleBuilder } from '../wasm/builder.ts';
import type { ValueType } from '../wasm/module.ts';
import { ENTRY_STEPS, HELPERS, type Helper, STEPS } from './helpers.ts';
import { check } from './source.ts';

const TYPES: Record<string, ValueType> = { i: 'i32', v: 'i64', d: 'f64' };
const HELPER_NAMES = Object.keys(HELPERS);

export const typesOf = (signature: string): [ValueType[], ValueType[]] =>
  signature.split(':').map((letters) => [...letters].map((letter) => TYPES[letter])) as [ValueType[], ValueType[]];

export class Imports {
  readonly builder = new ModuleBuilder();
  readonly stackPointer = this.builder.importGlobal('engine', 'stackPointer', 'i32', true);
  readonly countdown = this.builder.importGlobal('engine', 'pollCountdown', 'i32', true);
  /** The type of a compiled function. */
  readonly compiled = this.builder.type(...typesOf(HELPERS.callSlowly));
  readonly #firstHelper: number;
  readonly #indices = new Map<string | number, number>();

  constructor(firstHelper: number) {
    this.#firstHelper = firstHelper;
    this.builder.importMemory('engine', 'memory');
    this.builder.importTable('engine', 'code');
  }

  helper(name: Helper): number {
    return this.#indices.get(name) ?? this.#add(name, this.#firstHelper + HELPER_NAMES.indexOf(name), HELPERS[name]);
  }

  step(name: OpcodeName): number {
    const known = this.#indices.get(Op[name]);
    if (known !== undefined) return known;
    check(STEPS.includes(name), `no step for ${name}`);
    const pointer = this.#firstHelper + HELPER_NAMES.length + STEPS.indexOf(name);
    return this.#add(Op[name], pointer, ENTRY_STEPS.includes(name) ? 'iiivii:i' : 'iii:i');
  }

  /** Any function in the engine's table. */
  pointer(pointer: number, signature: string): number {
    const key = pointer + signature;
    return this.#indices.get(key) ?? this.#add(key, pointer, signature);
  }

  #add(key: string | number, pointer: number, signature: string): number {
    const index = this.builder.importFunction('engine', String(pointer), ...typesOf(signature));
    this.#indices.set(key, index);
    return index;
  }
}
