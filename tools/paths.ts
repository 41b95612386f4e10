import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { HOST_FLAGS } from '#platform/host-flags';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const DIST = join(ROOT, 'dist');
export const CLI = join(DIST, 'cli.cjs');
/** What Node is given to run the command line, as its first line has it. */
export const COMMAND = [...HOST_FLAGS, CLI];
/** Entries are named by a hash of their inputs, so the folder is safe to delete or to share between checkouts. */
export const CACHE = join(ROOT, 'node_modules/.cache/minirt');
