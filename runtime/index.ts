export { createSandbox, run } from './sandbox/api.ts';
export type * from './sandbox/types.ts';
