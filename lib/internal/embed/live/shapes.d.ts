/** What crosses is known by its tag, so it may be a framework's own class. These are the members that are used. */
import type { ReadableStream, WritableStream } from '../../../../node_modules/web-streams-polyfill/types/ponyfill.d.ts';

export type Readable = ReadableStream<unknown>;
export type Writable = WritableStream<unknown>;

export interface Signal {
  aborted: boolean;
  reason: unknown;
  addEventListener(type: 'abort', listener: (event: { target: Signal }) => void, options: object): void;
}

export interface Chunks extends AsyncIterable<unknown> {
  next?: unknown;
  on?: unknown;
  pipe?: unknown;
  destroy?(): void;
}

export interface Message {
  [Symbol.toStringTag]: string;
  body: Readable | null;
  headers: Iterable<[string, string]>;
  url: string;
  method: string;
  signal: Signal;
  status: number;
  statusText: string;
  type: string;
  redirected: boolean;
}

export interface FileLike {
  name?: string;
  lastModified?: number;
}

export type Live = Readable &
  Writable &
  Signal &
  Chunks &
  Iterable<string[]> &
  Message &
  FileLike &
  Promise<unknown> & {
    href: string;
    readable?: Readable;
    writable?: Writable;
  };

/** As the host writes it, for each kind. */
export type Head = string[] & number[] & boolean[];
