import { loadDurable } from '#platform/load-durable';
import type { Supervisor } from '../core/budget.ts';
import type { Engines } from '../guest/engines.ts';
import type { Config, EmbedderEnd } from './protocol.ts';
import { type MovingSession, Session } from './session.ts';

/** The guest's end of a sandbox, durable or not. */
export type AnySession = Pick<
  Session,
  'guest' | 'usage' | 'canMove' | 'isDue' | 'takeTurn' | 'leave' | 'expectCall' | 'receive'
>;

export function openSession(
  engines: Engines,
  config: Partial<Config>,
  embedder: EmbedderEnd,
  supervisor?: Supervisor,
  moved?: MovingSession,
): AnySession {
  const Kind = config.durable === undefined ? Session : loadDurable().DurableSession;
  return new Kind(engines, config, embedder, supervisor, moved);
}
