import { needsMachine } from './machine.ts';

export type { Input } from '../node/stdio.ts';

export const kindOfDescriptor = needsMachine("The host's standard streams");
export const openInput = needsMachine("The host's standard input");
export const terminalSize = needsMachine('A terminal');
