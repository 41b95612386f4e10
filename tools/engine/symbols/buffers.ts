import type { Symbols } from '../naming.ts';

export const symbols: Symbols = {
  js_array_buffer_transfer: { says: 'cannot transfer a SharedArrayBuffer', parameters: 'ctx this_val argc argv fixed' },
};
