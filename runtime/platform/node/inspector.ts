import { createRequire } from 'node:module';
import type { OpenInspectorPort } from '../inspector-port.ts';

export const openInspectorPort: OpenInspectorPort = (...args) =>
  createRequire(import.meta.url)('./inspector-port.cjs').openInspectorPort(...args);
