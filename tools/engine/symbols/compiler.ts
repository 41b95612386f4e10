import type { Symbols } from '../naming.ts';

/** What the support for compiled code calls or changes. */
export const symbols: Symbols = {
  __JS_FreeValueRT: { type: 'vij', calledBy: 'JS_FreeValue', parameters: 'rt value' },
  add_property: { parameters: 'ctx p prop prop_flags' },
  fmod: { type: 'ddd', calledBy: ['JS_CallInternal', 'set_date_fields'] },
  free_gc_object: { type: 'vii', calledBy: 'free_zero_refcount', parameters: 'rt gp' },
  free_property: { type: 'viii', calledBy: 'free_gc_object', calls: 'free_var_ref' },
  js_closure: { type: 'jijiii', calledBy: ['JS_CallInternal', 'JS_EvalFunctionInternal'] },
  js_closure2: { says: 'js_closure_global_var' },
  js_create_array: { type: 'jiii', calledBy: ['js_proxy_call', 'js_array_iterator_next'] },
  js_create_iterator_result: { type: 'jiji', calledBy: 'js_call_c_function' },
  js_function_apply: { builtin: 'apply', beside: 'bind' },
  js_get_atom_index: { says: 'js_get_atom_index' },
  js_promise_resolve: { builtin: 'resolve', beside: 'allSettled' },
  JS_SetPropertyValue: { type: 'iijjji', calledBy: ['JS_CallInternal', 'JS_SetPropertyInternal', 'JS_DefineProperty'] },
  free_zero_refcount: { says: 'free_zero_refcount' },
  js_array_iterator_next: { builtin: 'next', calls: 'typed_array_is_oob' },
  JS_ConcatString: { type: 'jijj', calledBy: ['JS_CallInternal', 'js_json_to_str'], has: '(i32.const 512)' },
  JS_ConcatStringInPlace: {
    in: ['JS_CallInternal', '(if (call ?it %? (i32.wrap_i64 %?) %?) (then (call $JS_FreeValue'],
  },
  JS_DefineProperty: { parameters: 'ctx this_obj prop val getter setter flags' },
  js_free_shape: { says: 'js_free_shape0' },
  js_function_hasInstance: { builtin: '[Symbol.hasInstance]' },
  js_operator_typeof: { type: 'iij', calledBy: 'JS_CallInternal', calls: 'JS_IsFunction' },
  js_shape_prepare_update: {
    type: 'iiii',
    calledBy: 'JS_DefineProperty',
    calls: 'js_free_shape',
    has: '(i32.store8 offset=16',
    parameters: 'ctx p pprs',
  },
  js_strict_eq2: { type: 'iijji', calledBy: 'js_same_value' },
  JS_ThrowInterrupted: { says: 'interrupted', type: 'vi' },
  js_typed_array_get_length: { builtin: 'get length' },
};
