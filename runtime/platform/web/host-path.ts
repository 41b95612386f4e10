import { needsMachine } from './machine.ts';

export const resolveHostPath = needsMachine('The "mounts" option');
