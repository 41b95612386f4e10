import type { Resource } from '../../runtime/core/resources.ts';
import type { Memory } from './shared-memory.ts';

export interface Message {
  /** 0 for a value as `lib` has serialized it, or the descriptor that a worker has printed to. */
  kind: 0 | 1 | 2;
  data: string | Uint8Array;
  ports: Port[];
  memories: Memory[];
}

/** The bytes that a main guest and all its workers use, with their messages. Every thread can add to it. */
export type Usage = BigInt64Array<ArrayBufferLike>;

export const PORT_BYTES = 1024;
const MESSAGE_BYTES = 512;

export const addUsage = (usage: Usage, bytes: number): number =>
  Number(Atomics.add(usage, 0, BigInt(Math.round(bytes)))) + bytes;

export const priceOf = ({ data, ports, memories }: Message): number =>
  memories.reduce((sum, { bytes }) => sum + bytes.length, MESSAGE_BYTES + data.length * 2 + ports.length * PORT_BYTES);

/** One end of a channel between guests, with the messages that have come to it. It can itself travel in a message. */
export abstract class Port implements Resource {
  /** The other end has closed. */
  isEnded = false;
  /** Tells whoever holds it that it has a message, or has ended. */
  onChange: (() => void) | undefined;
  protected readonly usage: Usage;
  #newer: Message[] = [];
  /** The oldest comes last. */
  #older: Message[] = [];

  constructor(usage: Usage) {
    this.usage = usage;
  }

  abstract post(message: Message): void;
  protected abstract disconnect(): void;

  get waiting(): number {
    return this.#newer.length + this.#older.length;
  }

  put(message: Message): void {
    addUsage(this.usage, priceOf(message));
    this.#newer.push(message);
    this.onChange?.();
  }

  take(): Message | undefined {
    if (this.#older.length === 0) [this.#older, this.#newer] = [this.#newer.reverse(), []];
    const message = this.#older.pop();
    if (message !== undefined) addUsage(this.usage, -priceOf(message));
    return message;
  }

  end(): void {
    this.isEnded = true;
    this.onChange?.();
  }

  /** The ports in its messages close too. A chain of them can be longer than the stack is deep. */
  close(): void {
    const closing: Port[] = [this];
    for (const port of closing) {
      port.onChange = undefined;
      port.disconnect();
      for (let next = port.take(); next !== undefined; next = port.take())
        for (const carried of next.ports) closing.push(carried);
    }
  }
}

/** A port whose audience is on the same thread: the other end of a channel, or all that have its name. */
export class LocalPort extends Port {
  readonly #group: Set<LocalPort>;
  readonly #onLeft: () => void;

  constructor(usage: Usage, group: Set<LocalPort>, onLeft: () => void) {
    super(usage);
    this.#group = group.add(this);
    this.#onLeft = onLeft;
  }

  post(message: Message): void {
    for (const port of this.#group) if (port !== this) port.put(message);
    if (this.#group.size < 2) for (const port of message.ports) port.close();
  }

  protected disconnect(): void {
    this.#group.delete(this);
    this.#onLeft();
  }
}
