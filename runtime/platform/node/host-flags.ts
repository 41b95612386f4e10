import { MAIN_THREAD_STACK_KB } from '../stack.ts';

/** Bun and Deno run the same files, but have no use for V8's flags. */
export const IS_NODE: boolean = (process.versions.bun ?? process.versions.deno) === undefined;

const STACK_FLAG = `--stack-size=${MAIN_THREAD_STACK_KB}`;

/**
 * What the command line starts Node with. Without the `--`, Node would itself act on an `--env-file` among the
 * arguments, and run the code that it names.
 */
export const HOST_FLAGS: readonly string[] = IS_NODE ? [STACK_FLAG, '--'] : ['--'];

export const hasHostFlags = (): boolean => IS_NODE && process.execArgv.includes(STACK_FLAG);
