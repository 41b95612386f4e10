export { createSandbox, resume, run } from './sandbox/api.ts';
export { callSignal } from './sandbox/host-signal.ts';
export { pause } from './sandbox/pause.ts';
export type * from './sandbox/types.ts';
