/**
 * Nests a function's blocks into wasm's, and writes the instructions that end them.
 *
 * Each forward edge has a label of its own, which leads to the code that brings its state into line, since that is not
 * known until the last edge has been written. To enter inside a loop, the interpreter's frame is passed from the head
 * of each loop around it to the next.
 */
import { Tag } from '../layout.ts';
import type { Label, Local } from '../wasm/code.ts';
import { conformToJoin, conformToLoop, join, kindsAtLoop, stateOnEntry } from './edges.ts';
import { type Block, JUMP_PUSHES, SUSPENDS } from './graph.ts';
import { truthOf } from './instructions/comparisons.ts';
import { HANDLERS } from './instructions/index.ts';
import type { Machine } from './machine.ts';
import { Kind, UNKNOWN } from './records.ts';
import { check, type Instruction } from './source.ts';
import type { State } from './values.ts';

interface Edge {
  /** None if it falls into the block. */
  label: Label | undefined;
  state: State;
  isEntry: boolean;
}

interface Target {
  /** After the edges' own code. */
  joined?: Label;
  /** Outermost first. */
  labels: Label[];
  edges: Edge[];
  loop?: { label: Label; kinds: number[] };
}

/** A loop counts in a local, and takes from the engine's countdown only this much at a time. */
export const LOOP_FUEL = 256;
const BYTES_PER_FUEL = 128;
const MAX_BODY_BYTES = 400_000;

export class Flow {
  /** Those that have run, and can be entered. */
  readonly entries: readonly Block[];
  /** The entry that is still being looked for, or 0. */
  readonly sought: Local;
  readonly fuel: Local;
  /** Of each variable, over all the returns. Empty if there is none. */
  readonly kindsOnReturn: number[] = [];
  readonly #m: Machine;
  readonly #blocks: readonly Block[];
  readonly #targets = new Map<Block, Target>();
  /** The block that will be written after this one. */
  #next: Block | undefined;
  #written = 0;

  constructor(m: Machine) {
    this.#m = m;
    this.#blocks = m.task.graph.blocks.filter(({ pc }) => m.hasRun(pc));
    this.entries = this.#blocks.filter(({ entry }) => entry !== 0);
    this.sought = m.local('i32');
    this.fuel = m.local('i32');
    for (const block of this.#blocks) this.#targets.set(block, { labels: [], edges: [] });
  }

  /** Writes the body. `start` writes what a call runs before the first instruction, if the function can be called. */
  write(start: (() => void) | undefined): void {
    this.#region(undefined, () => {
      this.#next = this.#blocks[0];
      start?.();
      if (start === undefined) this.#m.code.unreachable();
      else this.#jump(this.#m.task.graph.blockAt(0), true);
    });
  }

  #target(block: Block): Target {
    return this.#targets.get(block) as Target;
  }

  /** A loop whose head has never run is no loop here. */
  #loopAround(block: Block): Block | undefined {
    let head = block.parent;
    while (head !== undefined && !this.#targets.has(head)) head = head.parent;
    return head;
  }

  #edgesInto(block: Block): Block[] {
    return block.predecessors.filter((each) => each.order < block.order && this.#targets.has(each));
  }

  /** For each item, and first for the region's start, the later items whose labels open there, outermost first. */
  #scopes(head: Block | undefined, items: readonly Block[]): Block[][] {
    const indices = new Map(items.map((item, index) => [item, index]));
    const indexOf = (block: Block): number => indices.get(block) ?? indexOf(this.#loopAround(block) as Block);
    const opens: Block[][] = [[], ...items.map(() => [])];
    const outermost: [start: number, end: number][] = [];
    for (const [index, item] of items.entries()) {
      if (item === head) continue;
      let start = item.entry !== 0 || item.pc === 0 ? -1 : index;
      for (const predecessor of this.#edgesInto(item)) start = Math.min(start, indexOf(predecessor));
      for (let last = outermost.at(-1); last !== undefined && last[1] > start; last = outermost.at(-1)) {
        start = Math.min(start, last[0]);
        outermost.pop();
      }
      if (start === index) continue;
      outermost.push([start, index]);
      opens[start + 1]?.push(item);
    }
    return opens.map((targets) => targets.reverse());
  }

  #open(targets: readonly Block[] = []): void {
    const { code } = this.#m;
    for (const block of targets) {
      const target = this.#target(block);
      const predecessors = this.#edgesInto(block);
      const count = predecessors.length + Number(block.entry !== 0) + Number(block.pc === 0);
      const [only] = predecessors;
      if (count > 1 || block.isLoop) target.joined = code.open('block');
      else if (only?.order === block.order - 1 && only.instructions.at(-1)?.name !== 'ret') continue;
      while (target.labels.length < count) target.labels.push(code.open('block'));
    }
  }

  /** The blocks of one loop, or of the function, with each loop inside it as one item. */
  #region(head: Block | undefined, begin?: () => void): void {
    const items = this.#blocks.filter((block) => block === head || this.#loopAround(block) === head);
    const opens = this.#scopes(head, items);
    this.#open(opens[0]);
    this.#dispatch(items.filter((item) => item !== head));
    begin?.();
    for (const [index, item] of items.entries()) {
      const isReached = item === head || this.#land(item);
      this.#open(opens[index + 1]);
      if (item.isLoop && item !== head) this.#loop(item, isReached);
      else {
        this.#next = this.#blocks[++this.#written];
        if (isReached) this.#block(item);
      }
    }
  }

  #loop(head: Block, isReached: boolean): void {
    const { code } = this.#m;
    if (!isReached) {
      while ((this.#blocks[this.#written]?.order ?? Infinity) <= head.last) this.#written++;
      return;
    }
    const target = this.#target(head);
    const { kinds } = target.loop as { kinds: number[] };
    target.loop = { label: code.open('loop'), kinds };
    this.#region(head, () => stateOnEntry(this.#m, head, kinds));
    code.end();
  }

  /** Sends a frame that is being taken over to its entry, or into the loop that has it. */
  #dispatch(items: readonly Block[]): void {
    const m = this.#m;
    const labels: Label[] = [];
    for (const item of items.filter(({ entry }) => entry !== 0)) {
      labels[item.entry] = this.#addEdge(item, stateOnEntry(m, item), true);
      for (const { order, entry } of item.isLoop ? this.entries : []) {
        if (order > item.order && order <= item.last) labels[entry] = this.#target(item).joined as Label;
      }
    }
    if (labels.length === 0) return;
    m.code.get(this.sought).if((none) =>
      m.code.get(this.sought).br_table(
        Array.from(labels, (label) => label ?? none),
        none,
      ),
    );
  }

  #addEdge(block: Block, state: State, isEntry = false): Label {
    const { labels, edges } = this.#target(block);
    const label = labels[edges.length];
    check(label, 'an edge too many');
    edges.push({ label, state, isEntry });
    return label;
  }

  /** Closes a block's labels, with each edge's code after its own. Returns whether there is any edge. */
  #land(block: Block): boolean {
    const m = this.#m;
    const target = this.#target(block);
    const { joined, labels, edges } = target;
    const kinds = block.isLoop ? kindsAtLoop(m, block) : undefined;
    const state =
      kinds || edges.length === 0
        ? undefined
        : join(
            m,
            edges.map((edge) => edge.state),
          );
    let isLive = false;
    const conform = (edge: Edge | undefined) => {
      if (edge === undefined) return;
      m.state = edge.state;
      if (edge.isEntry) m.code.i32(0).set(this.sought);
      if (kinds !== undefined) conformToLoop(m, block, kinds);
      else conformToJoin(m, state as State, (variable) => m.mayRead(variable, block.pc));
      isLive = true;
    };
    conform(edges.find(({ label }) => label === undefined));
    for (let index = labels.length - 1; index >= 0; index--) {
      const edge = edges[index]?.label === undefined ? undefined : edges[index];
      if (edge !== undefined && isLive) m.code.br(joined as Label);
      m.code.end();
      conform(edge);
    }
    if (joined !== undefined) m.code.end();
    if (kinds !== undefined) target.loop = { label: joined as Label, kinds };
    if (state !== undefined) m.state = state;
    return isLive;
  }

  #repeat(head: Block): void {
    const m = this.#m;
    const { code, imports } = m;
    const { label, kinds } = this.#target(head).loop as Required<Target>['loop'];
    conformToLoop(m, head, kinds);
    const bytes = m.task.graph.blocks
      .slice(head.order, head.last + 1)
      .reduce((sum, { instructions }) => sum + instructions.length * 2, 0);
    const cost = 1 + Math.floor(bytes / BYTES_PER_FUEL);
    code.block((again) => {
      code.get(this.fuel).i32(cost).i32_sub().tee(this.fuel).i32(0).i32_gt_s().br_if(again);
      code
        .global_get(imports.countdown)
        .i32(LOOP_FUEL + cost)
        .i32_sub()
        .tee(m.scratch)
        .global_set(imports.countdown);
      code.i32(LOOP_FUEL).set(this.fuel).get(m.scratch).i32(0).i32_gt_s().br_if(again);
      // The interpreter polls and enters again, which is also how a long loop gets to the host's optimised code.
      m.leave(head.pc, m.exits.poll);
    });
    code.br(label);
  }

  #isBackward(block: Block): boolean {
    return this.#target(block).loop !== undefined;
  }

  #jump(block: Block, mayFall: boolean): void {
    const m = this.#m;
    if (!this.#targets.has(block)) m.leave(block.pc);
    else if (this.#isBackward(block)) this.#repeat(block);
    else if (mayFall && block === this.#next)
      this.#target(block).edges.push({ label: undefined, state: m.state, isEntry: false });
    else m.code.br(this.#addEdge(block, m.state));
  }

  /** Jumps if wasm's top is nonzero. `adjust` changes the state on that edge alone. */
  #jumpIf(block: Block, adjust?: () => void): void {
    const m = this.#m;
    const { state } = m;
    m.state = state.copy();
    adjust?.();
    if (this.#targets.has(block) && !this.#isBackward(block)) m.code.br_if(this.#addEdge(block, m.state));
    else m.code.if(() => this.#jump(block, false));
    m.state = state;
  }

  #branch({ name, next, target }: Instruction): void {
    const m = this.#m;
    const { graph } = m.task;
    const truth = truthOf(m);
    const [onTrue, onFalse] = (name === 'if_true' ? [target, next] : [next, target]).map(graph.blockAt) as [
      Block,
      Block,
    ];
    const jumpsOnTrue = !this.#targets.has(onTrue) || (this.#targets.has(onFalse) && onTrue !== this.#next);
    const [taken, other] = jumpsOnTrue ? [onTrue, onFalse] : [onFalse, onTrue];
    const condition = () => (jumpsOnTrue ? m.word(truth) : m.word(truth).i32_eqz());
    const hasRun = this.#targets.has(taken);
    if (!hasRun) {
      m.guarded();
      condition();
      m.exitIf();
    }
    m.replace(1);
    if (hasRun) {
      condition();
      this.#jumpIf(taken);
    }
    this.#jump(other, true);
  }

  /** A `with` goes on with another depth if its object has the name. */
  #lookInWith({ name, next, target, pops, pushes }: Instruction): void {
    const m = this.#m;
    const { graph } = m.task;
    const base = m.stack.length - pops;
    const top = m.step();
    const isNext = graph.blockAt(target) === this.#next;
    const jumped = () => m.findInSlots(base, base + pushes + (JUMP_PUSHES[name] as number), UNKNOWN);
    m.address(m.slotPlace(base + pushes)).get(top);
    if (isNext) {
      m.code.i32_eq();
      this.#jumpIf(graph.blockAt(next));
      jumped();
    } else {
      m.code.i32_ne();
      this.#jumpIf(graph.blockAt(target), jumped);
    }
    this.#jump(graph.blockAt(isNext ? target : next), true);
  }

  #returnFromFinally(block: Block): void {
    const m = this.#m;
    const address = m.narrow(0, Kind.int);
    for (const successor of block.successors.filter((each) => this.#targets.has(each))) {
      m.word(address).i32(successor.pc).i32_eq();
      this.#jumpIf(successor, () => m.pop());
    }
    m.leave();
  }

  #return(): void {
    const m = this.#m;
    m.boxed(m.own(0)).set(m.result);
    m.pop();
    m.replace(m.stack.length);
    for (const [variable, kinds] of m.state.kinds.entries())
      this.kindsOnReturn[variable] = (this.kindsOnReturn[variable] ?? 0) | kinds;
    m.code.br(m.exits.returned);
  }

  /** Returns whether the instruction was one that ends a block. */
  #end(instruction: Instruction, block: Block): boolean {
    const m = this.#m;
    const { name, next, target } = instruction;
    const { blockAt } = m.task.graph;
    if (name === 'if_true' || name === 'if_false') this.#branch(instruction);
    else if (name === 'goto') this.#jump(blockAt(target), true);
    else if (name === 'gosub') {
      m.push(m.constant(next, Tag.int));
      this.#jump(blockAt(target), true);
    } else if (name === 'ret') this.#returnFromFinally(block);
    else if (name.startsWith('with_')) this.#lookInWith(instruction);
    else if (SUSPENDS.has(name) || name === 'return_async') m.leave();
    else if (name === 'throw' || name === 'throw_error') {
      m.step();
      m.code.unreachable();
    } else if (name.startsWith('return') || name.startsWith('tail_call')) {
      HANDLERS[name]?.(m, instruction);
      this.#return();
    } else return false;
    return true;
  }

  #block(block: Block): void {
    const m = this.#m;
    check(m.code.out.length < MAX_BODY_BYTES, 'too much code');
    m.upcoming = block.instructions.slice().reverse();
    for (let instruction = m.upcoming.pop(); instruction !== undefined; instruction = m.upcoming.pop()) {
      m.instruction = instruction;
      m.arrive(instruction.pc);
      if (!m.hasRun(instruction.pc)) return void m.leave();
      if (this.#end(instruction, block)) return;
      const handler = HANDLERS[instruction.name];
      if (handler === undefined) m.step();
      else handler(m, instruction);
    }
    this.#jump(block.successors[0] as Block, true);
  }
}
