import { Engines } from '../guest/engines.ts';
import { BORROWED_THREAD_STACK_BYTES } from '../platform/stack.ts';
import { engineModule } from './engine-module.ts';
import type { Config, EmbedderEnd, GuestEnd } from './protocol.ts';
import { openSession } from './sessions.ts';

export { openRemains } from './remains.ts';

let engines: Engines | undefined;

/** A session on the embedder's own thread. */
export function openInline(config: Config, embedder: EmbedderEnd): GuestEnd {
  engines ??= new Engines(engineModule(), BORROWED_THREAD_STACK_BYTES);
  return openSession(engines, config, embedder);
}
