import type * as node from '../node/os.ts';
import { needsMachine } from './machine.ts';

const system = needsMachine("The host's system");

export const hostSystem: typeof node.hostSystem = {
  isWindows: false,
  constants: system,
  errors: system,
  fact: system,
  getPriority: system,
  setPriority: system,
};
