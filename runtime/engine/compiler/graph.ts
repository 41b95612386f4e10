/** Finds a function's blocks and loops, and how deep its operand stack is at each instruction. */
import type { OpcodeName } from '../opcodes.ts';
import { ENTRY_LIMIT } from './records.ts';
import { check, type Instruction, type Source } from './source.ts';

export interface Block {
  readonly pc: number;
  readonly instructions: Instruction[];
  /** With a handler for its `catch`, and what follows a suspension, though compiled code takes neither edge. */
  readonly successors: Block[];
  readonly predecessors: Block[];
  /** Its place in `Graph.blocks`. */
  order: number;
  isLoop: boolean;
  /** The head of the innermost loop around it, other than itself. */
  parent: Block | undefined;
  /** For the head of a loop, the place of the last block in the loop. */
  last: number;
  /** The number by which the interpreter enters compiled code here, or 0. */
  entry: number;
}

export interface Graph {
  /** Every edge goes forwards or to the head of a loop around it, and the blocks of a loop are together. */
  readonly blocks: readonly Block[];
  readonly loopCount: number;
  blockAt(pc: number): Block;
  /** Before each instruction, by its place. -1 where none can be reached. */
  readonly depths: Int16Array;
}

/** The operands that a `try`, an iteration or a `finally` under way has left, innermost first. */
interface Mark {
  readonly position: number;
  /** Where the `finally` starts whose return address this is, or -1. */
  readonly subroutine: number;
  readonly outer: Mark | undefined;
}

const MAX_NESTING = 64;
/** Each block has a state of the whole frame, and each edge of a loop may look at every block. */
const MAX_WORK = 1_000_000;
const names = (list: string) => new Set(list.split(' ') as OpcodeName[]);
const ENDS = names('goto return return_undef return_async throw throw_error tail_call tail_call_method ret');
const DISCARDS = names('drop nip nip1 iterator_close');
export const SUSPENDS: ReadonlySet<OpcodeName> = names('await yield yield_star async_yield_star initial_yield');

/** How many more operands a jump leaves than going on does. */
export const JUMP_PUSHES: Partial<Record<OpcodeName, number>> = {
  gosub: 1,
  with_get_var: 1,
  with_delete_var: 1,
  with_make_ref: 2,
  with_get_ref: 2,
  with_put_var: -1,
};

function below(marks: Mark | undefined, depth: number): Mark | undefined {
  let mark = marks;
  while (mark !== undefined && mark.position >= depth) mark = mark.outer;
  return mark;
}

/** Gives the depths, and for each `ret` the start of its `finally`. */
function measureStack(source: Source, at: readonly (Instruction | undefined)[]): [Int16Array, Map<number, number>] {
  const depths = new Int16Array(source.codeLength).fill(-1);
  const subroutines = new Map<number, number>();
  const work: [Instruction, Mark | undefined][] = [];
  const reach = (pc: number, depth: number, marks: Mark | undefined) => {
    const instruction = at[pc];
    check(instruction && depth >= 0 && depth <= source.stackSize, 'a jump or an operand out of range');
    if (depths[pc] === -1) work.push([instruction, below(marks, depth)]);
    else check(depths[pc] === depth, 'two depths at one place');
    depths[pc] = depth;
  };
  reach(0, 0, undefined);
  for (let item = work.pop(); item !== undefined; item = work.pop()) {
    const [{ pc, next, name, target, pops, pushes }, outer] = item;
    const base = (depths[pc] as number) - pops;
    check(base >= 0, 'too few operands');
    let depth = base + pushes;
    let marks = DISCARDS.has(name) ? below(outer, base) : outer;
    if (target >= 0) {
      const inside = name === 'gosub' ? { position: depth, subroutine: target, outer } : outer;
      reach(target, depth + (JUMP_PUSHES[name] ?? 0), inside);
    }
    if (name === 'catch' || name === 'for_of_start' || name === 'for_await_of_start') {
      marks = { position: depth - 1, subroutine: -1, outer };
    } else if (name === 'nip_catch') {
      while (marks !== undefined && marks.subroutine >= 0) marks = marks.outer;
      check(marks, 'no try to leave');
      depth = marks.position + 1;
      marks = marks.outer;
    } else if (name === 'ret') {
      check(outer?.position === base, 'no finally to leave');
      subroutines.set(pc, outer.subroutine);
    }
    if (!ENDS.has(name)) reach(next, depth, marks);
  }
  return [depths, subroutines];
}

function splitIntoBlocks(reachable: readonly Instruction[]): Map<number, Block> {
  const starts = new Set([0]);
  for (const { name, next, target } of reachable) {
    if (target >= 0) starts.add(target);
    if (target >= 0 || ENDS.has(name) || SUSPENDS.has(name)) starts.add(next);
  }
  const blocks = new Map<number, Block>();
  let instructions: Instruction[] = [];
  for (const instruction of reachable) {
    const { pc } = instruction;
    if (starts.has(pc)) {
      instructions = [];
      const links = { successors: [], predecessors: [], parent: undefined };
      blocks.set(pc, { pc, instructions, ...links, order: -1, isLoop: false, last: 0, entry: 0 });
    }
    instructions.push(instruction);
  }
  return blocks;
}

/** A block's first successor comes straight after it wherever it can. */
function reversePostorder(first: Block): Block[] {
  const finished: Block[] = [];
  const path: [Block, number][] = [[first, first.successors.length]];
  const visited = new Set([first]);
  for (let top = path.at(-1); top !== undefined; top = path.at(-1)) {
    const successor = top[0].successors[--top[1]];
    if (successor === undefined) finished.push((path.pop() as [Block, number])[0]);
    else if (!visited.has(successor)) {
      visited.add(successor);
      path.push([successor, successor.successors.length]);
    }
  }
  finished.reverse();
  for (const [order, block] of finished.entries()) {
    block.order = order;
    for (const successor of block.successors) successor.predecessors.push(block);
  }
  return finished;
}

/** Inner loops first, by walking back from each edge that closes one. */
function findLoops(blocks: readonly Block[]): void {
  for (const head of [...blocks].reverse()) {
    const work = head.predecessors.filter(({ order }) => order >= head.order);
    head.isLoop = work.length > 0;
    for (let block = work.pop(); block !== undefined; block = work.pop()) {
      for (let nesting = 0; block.parent !== undefined; block = block.parent)
        check(++nesting < MAX_NESTING, 'deep loops');
      if (block === head) continue;
      check(block.order > head.order, 'a loop with two ways in');
      block.parent = head;
      for (const predecessor of block.predecessors) work.push(predecessor);
    }
  }
}

function gatherLoops(blocks: readonly Block[]): Block[] {
  const children = new Map<Block | undefined, Block[]>();
  for (const block of blocks) {
    if (!children.has(block.parent)) children.set(block.parent, []);
    children.get(block.parent)?.push(block);
  }
  const gathered: Block[] = [];
  const place = (block: Block) => {
    block.order = gathered.push(block) - 1;
    children.get(block)?.forEach(place);
    block.last = gathered.length - 1;
  };
  children.get(undefined)?.forEach(place);
  return gathered;
}

export function buildGraph(source: Source): Graph {
  const at: (Instruction | undefined)[] = new Array(source.codeLength);
  for (const instruction of source.instructions) at[instruction.pc] = instruction;
  const [depths, subroutines] = measureStack(source, at);
  const reachable = source.instructions.filter(({ pc }) => depths[pc] !== -1);
  const byPc = splitIntoBlocks(reachable);
  const blockAt = (pc: number) => byPc.get(pc) as Block;
  const calls = reachable.filter(({ name }) => name === 'gosub');
  check(calls.length * subroutines.size < 10_000, 'too many ways out of a finally');
  const resumed = source.isSuspendable ? [blockAt(0)] : [];
  for (const { instructions, successors } of byPc.values()) {
    const { pc, name, next, target } = instructions.at(-1) as Instruction;
    if (!ENDS.has(name) && name !== 'gosub') successors.push(blockAt(next));
    if (target >= 0) successors.push(blockAt(target));
    if (name === 'ret')
      for (const call of calls) if (call.target === subroutines.get(pc)) successors.push(blockAt(call.next));
    if (name === 'catch' || SUSPENDS.has(name)) resumed.push(successors.at(-1) as Block);
  }
  const sorted = reversePostorder(blockAt(0));
  findLoops(sorted);
  const blocks = gatherLoops(sorted);
  const heads = blocks.filter(({ isLoop }) => isLoop);
  const backEdges = heads.reduce((sum, { predecessors }) => sum + predecessors.length, 0);
  check(blocks.length * (source.variableCount + source.stackSize + backEdges) < MAX_WORK, 'too much work');
  const loops = heads.slice(0, ENTRY_LIMIT - 1);
  const entries = [...new Set([...loops, ...resumed])].filter(({ order }) => order >= 0);
  for (const [index, block] of entries.slice(0, ENTRY_LIMIT - 1).entries()) block.entry = index + 1;
  return { blocks, loopCount: loops.length, blockAt, depths };
}
