import { createRequire } from 'node:module';
import { loadInstalled } from './installed.ts';

/** Unlike a parser or a compiler, it is bundled with the sandbox, whose classes it extends. */
export const loadDurable = (): typeof import('../../sandbox/durable/session.ts') =>
  loadInstalled('durable.cjs', () => createRequire(import.meta.url)('./durable.cjs'));
