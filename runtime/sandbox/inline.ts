import { Engines } from '../guest/engines.ts';
import { BORROWED_THREAD_STACK_BYTES } from '../platform/stack.ts';
import type { Attachments, Backend, BackendListeners, Config } from './backend.ts';
import { engineModule } from './engine-module.ts';
import { LocalSandbox } from './local.ts';

let engines: Engines | undefined;

/** A sandbox on the embedder's own thread. */
export const openInline = (config: Config, attachments: Attachments, listeners: BackendListeners): Backend => {
  engines ??= new Engines(engineModule(), BORROWED_THREAD_STACK_BYTES);
  return new LocalSandbox(engines, config, attachments, listeners);
};
