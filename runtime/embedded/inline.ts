import { evaluate } from '#platform/threads';
import { noUsage } from '../core/usage.ts';
import type * as sandbox from '../sandbox/inline.ts';
import type { GuestEnd, ToGuest } from '../sandbox/protocol.ts';
import { programText } from './assets.ts';

let loading: Promise<typeof sandbox> | undefined;
let program: typeof sandbox | undefined;

/** The embedder's thread evaluates the program only once it asks for a guest of its own, or for files that one left. */
function load(): Promise<typeof sandbox> {
  loading ??= evaluate(programText()) as Promise<typeof sandbox>;
  return loading;
}

export const openRemains: typeof sandbox.openRemains = async (remains) => (await load()).openRemains(remains);

export const openInline: typeof sandbox.openInline = (config, embedder) => {
  if (program !== undefined) return program.openInline(config, embedder);
  const waiting: ToGuest[] = [];
  let session: GuestEnd | undefined;
  load()
    .then((loaded) => {
      program = loaded;
      session = loaded.openInline(config, embedder);
      for (const message of waiting.splice(0)) session.receive(message);
    })
    .catch((error) => embedder.receive(['end', error, Infinity, { total: noUsage(), calls: [] }]));
  return { receive: (message) => (session === undefined ? void waiting.push(message) : session.receive(message)) };
};
