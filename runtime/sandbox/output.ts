import { MB } from '../core/limits.ts';
import type { OpenCall, OpenCalls } from './open-calls.ts';
import { type Config, type EmbedderEnd, NO_CALL } from './protocol.ts';
import type { Outlet } from './stdio.ts';

/** Sends what a guest prints to the call that caused it, within that call's limit. */
export class OutputRouter {
  readonly #config: Config;
  readonly #embedder: EmbedderEnd;
  readonly #overflow: (keeper: OpenCall | undefined) => void;
  /** Output that no call owns is limited for each turn. */
  #unownedBytes = 0;

  /** If `overflow` returns, the rest of that output is dropped. */
  constructor(config: Config, embedder: EmbedderEnd, overflow: (keeper: OpenCall | undefined) => void) {
    this.#config = config;
    this.#embedder = embedder;
    this.#overflow = overflow;
  }

  afterTurn(): void {
    this.#unownedBytes = 0;
  }

  outletFor(owner: number, calls: OpenCalls): Outlet | undefined {
    const keeper = calls.keeperFor(owner);
    const { has, limits } = this.#config;
    if (keeper === undefined && !has.listener && !calls.listened.has(owner)) return undefined;
    return {
      roomBytes: keeper?.outputBytes ?? limits.outputMb * MB - this.#unownedBytes,
      write: (fd, text, bytes) => {
        if (keeper === undefined) this.#unownedBytes += bytes;
        else keeper.outputBytes -= bytes;
        if (text !== '') this.#embedder.receive(['output', owner, keeper?.id ?? NO_CALL, fd, text]);
      },
      overflow: (fd) => (keeper?.action === 'cell' ? this.#markCut(owner, keeper, fd) : this.#overflow(keeper)),
    };
  }

  /** Once on each stream. The cell goes on. */
  #markCut(owner: number, cell: OpenCall, fd: 1 | 2): void {
    if (cell.cutStreams & fd) return;
    cell.cutStreams |= fd;
    const mark = `\n[Output cut short at ${cell.terms?.outputMb} MB (limits.outputMb)]\n`;
    this.#embedder.receive(['output', owner, cell.id, fd, mark]);
  }
}
