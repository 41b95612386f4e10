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

/** The flags with which the interpreter is entered to go on with a frame, whose registers are in globals. */
export const RESUMING = '(i32.const 256)';
