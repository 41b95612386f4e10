/** The functions that the engine has for compiled code. They lie in its table in this order, the steps last. */
import type { OpcodeName } from '../opcodes.ts';

/**
 * Parameters and result, with `i` for a word, `v` for a value and `d` for a float. Operands are borrowed and results
 * owned. Those that give a place or a flag run no guest code, and a place of 0 leaves the work to the interpreter.
 */
export const HELPERS = {
  /** callee, this, argc, argv, new.target: the signature of compiled code. */
  callSlowly: 'iviii:v',
  callNative: 'ivii:v',
  /** realm, callee, new.target, argc, argv, cache */
  construct: 'iiiiii:v',
  /** realm, frame. Nonzero if the call must throw. */
  checkEntry: 'iii:i',
  /** to, argv, argc, how many there should be */
  padArguments: 'iiii:i',
  /** frame, its first owned slot, an `Exit`, this, argc, argv */
  resume: 'iiivii:v',
  closeVariables: 'i:',
  /** Lets go of a last reference. */
  destroy: 'v:',
  destroyObject: 'i:',

  /** object, atom, cache */
  findField: 'iii:i',
  findFieldUncached: 'ii:i',
  /** realm, atom, cache */
  findStringField: 'iii:i',
  hasTypedLength: 'ii:i',
  /** object, a `ShapeCheck` */
  checkShape: 'ii:i',
  /** object, atom, cache. These give a place that holds a value. */
  findWritableField: 'iii:i',
  placeField: 'iii:i',
  /** These give a new place. */
  addField: 'iii:i',
  defineField: 'iii:i',
  /** object, symbol */
  findPrivateField: 'iv:i',
  /** realm, receiver, atom, cache */
  getField: 'ivii:v',
  /** realm, cache */
  newLiteral: 'ii:i',
  /** realm, count. The elements are left to fill. */
  newArray: 'ii:i',
  /** 0, 1, or 2 if it cannot tell. */
  isInstance: 'vi:i',

  /** realm, receiver, key */
  getElement: 'ivv:v',
  putElement: 'ivvv:v',
  /** object, key */
  findKeyed: 'vv:i',
  findWritableKeyed: 'vv:i',
  /** array, index: for one that is not among its dense elements. */
  findElement: 'ii:i',
  placeElement: 'ii:i',
  pushElement: 'i:i',
  /** Gives the place of the value that it took off. */
  popElement: 'i:i',
  /** The slots of an iteration over an array. The place is `Root.absent` at its end. */
  nextElement: 'i:i',
  /** Whether closing an iterator would do nothing. */
  closesQuietly: 'v:i',
  closeIterator: 'iv:v',

  /** realm, rope. Gives the flat string, which the rope keeps. */
  flatten: 'iv:i',
  /** realm, variable, string */
  appendText: 'iiv:v',
  stringEquals: 'ii:i',
  strictEquals: 'vv:i',
  isTruthy: 'v:i',
  /** Gives an atom. */
  typeOf: 'v:i',
  remainder: 'dd:d',
} as const;
export type Helper = keyof typeof HELPERS;

/** The built-ins that compiled code knows, each with a neighbour in its table, which tells it from others of its name. */
export const NATIVES = {
  abs: 'hypot',
  sqrt: 'hypot',
  fround: 'hypot',
  floor: 'hypot',
  ceil: 'hypot',
  trunc: 'hypot',
  round: 'hypot',
  min: 'hypot',
  max: 'hypot',
  imul: 'hypot',
  clz32: 'hypot',
  sin: 'hypot',
  cos: 'hypot',
  exp: 'hypot',
  log: 'hypot',
  pow: 'hypot',
  atan2: 'hypot',
  charCodeAt: 'charAt',
  codePointAt: 'charAt',
  charAt: 'charAt',
  fromCharCode: 'raw',
  push: 'pop',
  pop: 'pop',
  isArray: 'isArray',
  call: 'bind',
} as const;
export type Native = keyof typeof NATIVES;

/** Steps that also take this, argc and argv. */
export const ENTRY_STEPS: readonly OpcodeName[] = ['special_object', 'rest', 'init_ctor', 'push_this'];

/** Instructions whose work is rare or dwarfs a call. The interpreter itself runs them as steps. */
export const RARE_STEPS = /* @__PURE__ */ `
  private_symbol special_object rest array_from apply init_ctor check_brand add_brand throw throw_error eval apply_eval
  regexp get_super import put_var_init get_ref_value put_ref_value get_private_field put_private_field
  define_private_field get_array_el3 get_super_value put_super_value set_name set_name_computed set_proto
  set_home_object define_array_el append copy_data_properties define_method define_method_computed define_class
  define_class_computed to_object to_propkey with_get_var with_put_var with_delete_var with_make_ref with_get_ref
  make_loc_ref make_arg_ref make_var_ref_ref make_var_ref for_in_start for_of_start for_await_of_start for_in_next
  for_await_of_next iterator_check_object iterator_get_value_done iterator_next iterator_call delete delete_var pow
  instanceof in private_in push_bigint_i32`
  .trim()
  .split(/\s+/) as OpcodeName[];

/**
 * A step is the interpreter's own code for one instruction, as a function of the frame, the instruction's address and
 * the operand stack's top. It returns the new top, plus one if it threw.
 */
export const STEPS: readonly OpcodeName[] = /* @__PURE__ */ RARE_STEPS.concat(
  /* @__PURE__ */ `
  push_this push_atom_value fclosure fclosure8 get_var get_var_undef put_var close_loc put_field
  define_field for_of_next neg plus dec inc post_dec post_inc not mul div mod add sub shl sar shr lt lte gt gte eq neq
  and xor or`
    .trim()
    .split(/\s+/) as OpcodeName[],
);
