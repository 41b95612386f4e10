/** The entry of a chunk that loads with the first debugger, or for coverage. `docs/debugging.md` has the design. */
export { hideCounters } from './counters.ts';
export { Debugger, type DebuggerServices } from './debugger.ts';
