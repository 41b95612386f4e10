/** The locals that carry the interpreter's state from one instruction to the next. */
export const REGISTERS = [
  'ctx',
  'next_sp',
  'pc',
  'c_frame',
  'sf',
  'b',
  'var_buf',
  'var_refs',
  'arg_buf',
  'rt',
  'local_buf',
  'stack_buf',
  'p',
];
