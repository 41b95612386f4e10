import type { Symbols } from '../naming.ts';

export const symbols: Symbols = {
  __JS_EvalInternal: {
    type: 'jijiiiii',
    calls: 'js_create_function',
    parameters: 'ctx this_obj input input_len filename flags scope_idx',
  },
};
