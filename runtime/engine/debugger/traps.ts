/** Instructions whose opcode is written over with the invalid one, at which the interpreter calls the host. */
import type { Heap } from '../heap.ts';
import type { Pointer } from '../interface.ts';
import { OPCODES, Op } from '../opcodes.ts';

const RETURNS = [Op.return, Op.return_undef, Op.return_async];
const HAS_NO_NEXT = /^(goto|tail_call|throw|ret$)/;

export class Traps {
  readonly #heap: Heap;
  /** The true opcode at each. */
  readonly #opcodes = new Map<Pointer, number>();
  /** A trap that is lifted so that its instruction can run, and those that are laid after it to learn that it has. */
  #lifted: Pointer = 0;
  #following: Pointer[] = [];
  /** A copy of each of `RETURNS`. They run from here, since nothing follows them. */
  readonly #returns: Pointer;

  constructor(heap: Heap) {
    this.#heap = heap;
    this.#returns = heap.allocated(heap.wasm.allocate(RETURNS.length));
    heap.bytes.set(RETURNS, this.#returns);
  }

  has(address: Pointer): boolean {
    return this.#opcodes.has(address);
  }

  opcodeAt(address: Pointer): number {
    return this.#opcodes.get(address) ?? (this.#heap.bytes[address] as number);
  }

  lay(address: Pointer): void {
    this.#following = this.#following.filter((each) => each !== address);
    if (this.has(address)) return;
    this.#opcodes.set(address, this.opcodeAt(address));
    this.#heap.bytes[address] = Op.invalid;
  }

  clear(): void {
    for (const [address, opcode] of this.#opcodes) this.#heap.bytes[address] = opcode;
    this.#opcodes.clear();
    this.#lifted = 0;
    this.#following = [];
  }

  /** Call it first whenever the engine calls the host: by then the lifted instruction has been read. */
  settle(): void {
    const { bytes } = this.#heap;
    if (this.#lifted !== 0) bytes[this.#lifted] = Op.invalid;
    this.#lifted = 0;
    for (const address of this.#following.splice(0)) {
      bytes[address] = this.opcodeAt(address);
      this.#opcodes.delete(address);
    }
  }

  /** Lets the instruction at `address` run once, and returns where the interpreter is to go on. */
  pass(address: Pointer): Pointer {
    this.settle();
    const opcode = this.#opcodes.get(address);
    if (opcode === undefined) return address;
    if (RETURNS.includes(opcode)) return this.#returns + RETURNS.indexOf(opcode);
    const following = this.#successors(address, opcode).filter((next) => !this.has(next));
    for (const next of following) this.lay(next);
    this.#following = [...new Set(following)];
    this.#heap.bytes[address] = opcode;
    this.#lifted = address;
    return address;
  }

  #successors(address: Pointer, opcode: number): Pointer[] {
    const { name = '', size = 1, format = '' } = OPCODES[opcode] ?? {};
    const next = HAS_NO_NEXT.test(name) ? [] : [address + size];
    if (!/jump/i.test(format)) return next;
    const view = new DataView(this.#heap.bytes.buffer);
    const at = address + (format === 'atomAndJump' ? 5 : 1);
    const distance =
      format === 'jump8' ? view.getInt8(at) : format === 'jump16' ? view.getInt16(at, true) : view.getInt32(at, true);
    return [...next, at + distance];
  }
}
