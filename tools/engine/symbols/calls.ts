import type { Symbols } from '../naming.ts';

export const symbols: Symbols = {
  build_arg_list: { says: 'too many arguments in function call (only %d allowed)' },
};
