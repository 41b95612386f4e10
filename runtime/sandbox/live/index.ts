/**
 * Values that are more than data, on the embedder's side. `lib/internal/embed/live` is the guest's side. The one who
 * sends such a value keeps the source, and the other gets a mirror of it.
 *
 * - A stream or an iterator is worked through a *port*, a function that crosses by reference: see `ports.ts`.
 * - What a guest's promise or any signal comes to is pushed to the mirror by number: see `outcomes.ts`.
 * - A `Request` or a `Response` is a head of text, with those inside it: see `messages.ts`.
 */
import type { FunctionTable } from '../../core/function-table.ts';
import { isStreamPair, plainFieldsOf } from '../../values/instances.ts';
import type { Head } from '../../values/kinds.ts';
import { tagOf } from '../../values/objects.ts';
import type { LiveDescription, LiveValues } from '../../values/references.ts';
import { notCloneable } from '../../values/refusals.ts';
import { describeBlob, describeRequest, describeResponse, makeBlob, makeRequest, makeResponse } from './messages.ts';
import { iterableOver, iteratorOver, readableOver, writableOver } from './mirrors.ts';
import { Outcomes } from './outcomes.ts';
import { type Period, type Port, Ports } from './ports.ts';
import { iterableSource, iteratorSource, promiseSource, readableSource, writableSource } from './sources.ts';
import { headersFrom, textOfHeaders, urlFrom } from './text.ts';

/** What the values need of their sandbox's connection. */
export interface Link {
  /** Calls a guest's port, with no limit on how long it may stay quiet. Port 0 takes notices. */
  callPort(id: number, args: unknown[]): Promise<unknown>;
  /** Keeps an object for as long as the guest has work of the call that is being made. */
  keepWithCall(object: object): void;
  /** The host now holds this much for the guest. It ends the sandbox if that is too much. */
  checkHeld(bytes: number): void;
  period(): Period;
}

/** The number of the host function that takes a guest's outcomes. No table gives it out. */
export const SETTLE = -1;

export class Live implements LiveValues {
  readonly table: FunctionTable;
  readonly link: Link;
  readonly ports: Ports;
  readonly outcomes: Outcomes;

  constructor(table: FunctionTable, link: Link) {
    this.table = table;
    this.link = link;
    this.ports = new Ports(table, link);
    this.outcomes = new Outcomes(table, link);
  }

  describe(value: object): LiveDescription | undefined {
    const { ports } = this;
    const tag = tagOf(value);
    switch (tag) {
      case 'URL':
        return ['URL', [(value as URL).href]];
      case 'Headers':
        return ['Headers', [textOfHeaders(value as Headers)]];
      case 'Blob':
      case 'File':
        return describeBlob(this, value as Blob);
      case 'Request':
        return describeRequest(this, value as Request);
      case 'Response':
        return describeResponse(this, value as Response);
      case 'AbortSignal': {
        const signal = value as AbortSignal;
        return ['AbortSignal', [this.outcomes.offer(signal, true)], signal.aborted ? [signal.reason] : []];
      }
      case 'Promise':
        return ['Promise', [ports.offer(promiseSource(value as Promise<unknown>))]];
      case 'ReadableStream':
        return ['ReadableStream', [ports.offer(readableSource(value as ReadableStream))]];
      case 'WritableStream':
        return ['WritableStream', [ports.offer(writableSource(value as WritableStream))]];
    }
    if (isStreamPair(value)) return ['Object', [], ['readable', value.readable, 'writable', value.writable]];
    if (!(Symbol.asyncIterator in value)) return undefined;
    const iterable = value as AsyncIterable<unknown>;
    const isIterator = typeof Reflect.get(value, 'next') === 'function';
    const port = ports.offer((isIterator ? iteratorSource : iterableSource)(iterable));
    return ['AsyncIterable', [port, isIterator], plainFieldsOf(iterable)];
  }

  make(kind: string, head: Head, base: unknown): object {
    switch (kind) {
      case 'URL':
        return urlFrom(head[0]);
      case 'Headers':
        return new Headers(headersFrom(head[0]));
      case 'Blob':
        return makeBlob(this, head, base as ArrayBuffer);
      case 'Request':
        return makeRequest(this, head, base as ArrayBuffer);
      case 'Response':
        return makeResponse(this, head, base as ArrayBuffer);
      case 'AbortSignal':
        return this.outcomes.signal(Number(head[0]));
      case 'Promise':
        return this.outcomes.promise(Number(head[0]));
      case 'ReadableStream':
        return readableOver(this.portOf(head[0]));
      case 'WritableStream':
        return writableOver(this.ports.open(Number(head[0])));
      case 'AsyncIterable':
        return (head[1] === true ? iteratorOver : iterableOver)(this.portOf(head[0]));
      default:
        throw notCloneable(`#<${kind}>`);
    }
  }

  /** `name` is a port's number. For the value of a `run`, it is that of a promise of all the chunks, as text. */
  portOf(name: unknown): Port {
    return typeof name === 'string' ? Ports.over(this.outcomes.promise(Number(name))) : this.ports.open(Number(name));
  }

  /** The guest's process has ended. Unless that was the end of its work, its signals abort. */
  close(reason: Error, hasFinished: boolean): void {
    this.ports.close(reason);
    this.outcomes.close(reason, hasFinished);
  }
}
