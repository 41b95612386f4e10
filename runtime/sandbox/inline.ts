import type { Attachments, Backend, BackendListeners, Config } from './backend.ts';
import { LocalSandbox } from './local.ts';
import { ThreadResources } from './thread-resources.ts';

/** A sandbox on the embedder's own thread. */
export const openInline = (config: Config, attachments: Attachments, listeners: BackendListeners): Backend =>
  new LocalSandbox(ThreadResources.borrowed(), config, attachments, listeners);
