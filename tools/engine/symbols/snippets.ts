import type { Symbols } from '../naming.ts';

export const symbols: Symbols = {
  __JS_EvalInternal: {
    type: 'jijiiiii',
    calls: 'js_create_function',
    parameters: 'ctx this_obj input input_len filename flags scope_idx',
  },
  js_async_module_execution_fulfilled: {
    says: 'js_async_module_execution_fulfilled',
    parameters: 'ctx this_val argc argv magic func_data',
  },
};
