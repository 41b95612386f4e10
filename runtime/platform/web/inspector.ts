import { unsupported } from '../../core/errors.ts';
import type { OpenInspectorPort } from '../inspector-port.ts';

export const openInspectorPort: OpenInspectorPort = () => {
  throw unsupported("The inspector's port");
};
