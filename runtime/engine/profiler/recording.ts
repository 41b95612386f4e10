/**
 * One profile as it grows: a tree of calls, and the node of each sample. Samples lie on an even grid of times, and a
 * stack stands for all of those that have passed since the last one was read.
 */
import type { CallFrame, CpuProfile, CpuProfileNode } from '../../core/cpu-profile.ts';
import { type Description, withoutSource } from './description.ts';
import type { Stack } from './stack.ts';

/** Memory that the host holds for a guest's profiles. */
export interface Account {
  /** Takes nothing and returns false if there is no room, unless the bytes are `required`. */
  take(bytes: number, required?: boolean): boolean;
  giveBack(bytes: number): void;
}

interface Node {
  readonly index: number;
  readonly parent: number;
  readonly description: Description;
  children?: Map<Description, Node>;
}

/** These cover the finished profile too, with its text as JSON. */
const Price = { node: 300, function: 200, character: 2, sample: 40 };
const [FEWEST_SAMPLES, MOST_SAMPLES] = [1 << 8, 1 << 17];

const NO_GUEST_CODE = withoutSource('(program)');
/** Stands for all the functions for which there is no room. */
const FULL = withoutSource('(profile full)');

const priceOfText = ({ functionName, url }: Description): number =>
  (functionName.length + url.length) * Price.character;

export class Recording {
  readonly #account: Account;
  readonly #start: number;
  readonly #nodes: Node[] = [{ index: 0, parent: -1, description: withoutSource('(root)') }];
  readonly #functions = new Map<number, { fingerprint: number; description: Description | undefined }>();
  /** By name and place, so that code that is compiled again and again is one function. */
  readonly #descriptions = new Map<string, Description>();
  /** A node's index and a line for each sample. */
  #samples = new Int32Array(2 * FEWEST_SAMPLES);
  #count = 0;
  #intervalMs: number;
  #takenBytes = FEWEST_SAMPLES * Price.sample;

  constructor(account: Account, start: number, intervalMs: number) {
    this.#account = account;
    this.#start = start;
    this.#intervalMs = intervalMs;
    account.take(this.#takenBytes, true);
  }

  /** When the next sample is due. Each is in the middle of the time that it stands for. */
  get dueAt(): number {
    return this.#start + (this.#count + 0.5) * this.#intervalMs;
  }

  get isEmpty(): boolean {
    return this.#count === 0;
  }

  /** Adds at least one sample. `label` names what is going on above the stack. */
  add(now: number, stack: Stack | undefined, label: string | undefined, line: number): void {
    let node = this.#nodes[0] as Node;
    for (let level = (stack?.depth ?? 0) - 1; level >= 0; level--) {
      const description = this.#functionAt(stack as Stack, level);
      if (description !== undefined) node = this.#child(node, description);
    }
    if (label !== undefined)
      node = this.#child(node, this.#descriptions.get(label) ?? this.#intern(withoutSource(label)));
    if (node.index === 0) node = this.#child(node, NO_GUEST_CODE);
    const dueBy = () => Math.max(this.#count + 1, Math.floor((now - this.#start) / this.#intervalMs + 0.5));
    while (2 * dueBy() > this.#samples.length) this.#makeRoom();
    for (const count = dueBy(); this.#count < count; this.#count++) {
      this.#samples[2 * this.#count] = node.index;
      this.#samples[2 * this.#count + 1] = node.description.lineNumber < 0 ? 0 : line;
    }
  }

  finish(end: number, origin: number): CpuProfile {
    this.#account.giveBack(this.#takenBytes);
    const microseconds = (ms: number) => Math.round(ms * 1000);
    const nodes = this.#listNodes();
    const samples: number[] = [];
    const ticks = new Map<CpuProfileNode, Map<number, number>>();
    for (let index = 0; index < this.#count; index++) {
      const node = nodes[this.#samples[2 * index] as number] as CpuProfileNode;
      const line = this.#samples[2 * index + 1] as number;
      samples.push(node.id);
      node.hitCount++;
      const lines = ticks.get(node) ?? new Map<number, number>();
      if (line > 0) ticks.set(node, lines.set(line, (lines.get(line) ?? 0) + 1));
    }
    for (const [node, lines] of ticks) node.positionTicks = Array.from(lines, ([line, ticks]) => ({ line, ticks }));
    // Viewers take a sample to last until the next.
    const step = microseconds(this.#intervalMs);
    const timeDeltas = samples.map((_, index) => (index === 0 ? 0 : step));
    const startTime = microseconds(this.#start - origin);
    return { nodes, startTime, endTime: Math.max(startTime + 1, microseconds(end - origin)), samples, timeDeltas };
  }

  #listNodes(): CpuProfileNode[] {
    const scriptIds = new Map([['', '0']]);
    const nodes: CpuProfileNode[] = [];
    for (const { index, parent, description } of this.#nodes) {
      const { functionName, url, lineNumber, columnNumber } = description;
      if (!scriptIds.has(url)) scriptIds.set(url, `${scriptIds.size}`);
      const scriptId = scriptIds.get(url) as string;
      const callFrame: CallFrame = { functionName, scriptId, url, lineNumber, columnNumber };
      nodes.push({ id: index + 1, callFrame, hitCount: 0 });
      const caller = nodes[parent];
      if (caller === undefined) continue;
      caller.children ??= [];
      caller.children.push(index + 1);
    }
    return nodes;
  }

  #take(bytes: number): boolean {
    const hasRoom = this.#account.take(bytes);
    if (hasRoom) this.#takenBytes += bytes;
    return hasRoom;
  }

  #functionAt(stack: Stack, level: number): Description | undefined {
    const [key, fingerprint] = [stack.keyAt(level), stack.fingerprintAt(level)];
    const known = this.#functions.get(key);
    if (known?.fingerprint === fingerprint) return known.description;
    if (known === undefined && !this.#take(Price.function)) return FULL;
    const found = stack.describe(level);
    const description = found && this.#intern(found);
    this.#functions.set(key, { fingerprint, description });
    return description;
  }

  #intern(description: Description): Description {
    const { functionName, url, lineNumber, columnNumber } = description;
    const key = lineNumber < 0 ? functionName : `\0${lineNumber}:${columnNumber}:${functionName}\0${url}`;
    const known = this.#descriptions.get(key);
    if (known !== undefined) return known;
    if (!this.#take(Price.function + 2 * priceOfText(description))) return FULL;
    this.#descriptions.set(key, description);
    return description;
  }

  /** A node that had room always has it for a child that says that there is no more. */
  #child(parent: Node, description: Description): Node {
    if (parent.description === FULL) return parent;
    const known = parent.children?.get(description);
    if (known !== undefined) return known;
    if (description !== FULL && !this.#take(2 * Price.node + priceOfText(description)))
      return this.#child(parent, FULL);
    const node = { index: this.#nodes.length, parent: parent.index, description };
    this.#nodes.push(node);
    parent.children ??= new Map();
    parent.children.set(description, node);
    return node;
  }

  /** Where there can be no more samples, every other one is dropped, and they are taken half as often. */
  #makeRoom(): void {
    const samples = this.#samples;
    const capacity = samples.length / 2;
    if (capacity < MOST_SAMPLES && this.#take(capacity * Price.sample)) {
      this.#samples = new Int32Array(2 * samples.length);
      this.#samples.set(samples);
      return;
    }
    this.#count >>= 1;
    for (let index = 0; index < this.#count; index++) samples.copyWithin(2 * index, 4 * index, 4 * index + 2);
    this.#intervalMs *= 2;
  }
}
