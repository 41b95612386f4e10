/**
 * The engine checks only its C stack, which lies in wasm memory. Each of its frames also takes up to 32 times as much
 * of the thread's own stack, whose overflow ends the guest.
 */
export const GUEST_THREAD_STACK_MB = 128;
export const GUEST_THREAD_STACK_BYTES = 2.5 * 1024 * 1024;
/** On a thread that we did not start, only plain recursion is sure to be caught in the guest. */
export const BORROWED_THREAD_STACK_BYTES = 192 * 1024;
