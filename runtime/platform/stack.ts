/**
 * The engine checks only its C stack, which lies in wasm memory. Each of its frames also takes up to 3.2 times as much
 * of the thread's own stack (`tools/engine/frames.ts` sees to that), whose overflow ends the guest.
 */
export const GUEST_THREAD_STACK_MB = 32;
/** Guests of the pool may run on top of each other. Stack that is not used costs only address space. */
export const MOST_NESTED_GUESTS = 8;
export const POOL_THREAD_STACK_MB = 8 * (MOST_NESTED_GUESTS + 1);
export const GUEST_THREAD_STACK_BYTES = 2.5 * 1024 * 1024;
/** The command line's main thread, which the system usually gives 8 MB. */
export const MAIN_THREAD_STACK_KB = 7600;
export const MAIN_THREAD_STACK_BYTES = 2.25 * 1024 * 1024;
/** A thread that we did not start has about 1 MB in Node, and less in a browser. */
export const BORROWED_THREAD_STACK_BYTES = 192 * 1024;
