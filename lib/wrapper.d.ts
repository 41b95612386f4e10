/** What js2c's wrapper gives every module of `lib`, besides `require`, `module` and `exports`. */
import type { GuestBindings } from '../build/types/builtins/registry.ts';
import type { BUILD as BuildSwitches } from '../build/types/tools/js2c/config.ts';

declare global {
  /** For ids that are computed. The checker follows a literal id to its file by itself. */
  function require(id: string): any;
  function internalBinding<Name extends keyof GuestBindings>(name: Name): GuestBindings[Name];
  /** Scripts add to it and replace its members, so no fixed type describes it. */
  const process: Record<PropertyKey, any>;
  const BUILD: typeof BuildSwitches;

  /** Only `primordials.js` and `loaders.js` are given these. */
  const openBinding: typeof internalBinding;
  function protectRealm(global: any): void;
}
