export { createSandbox, resume, run } from './sandbox/api.ts';
export { pause } from './sandbox/pause.ts';
export type * from './sandbox/types.ts';
