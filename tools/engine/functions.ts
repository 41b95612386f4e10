/** The SHA-256 of the one binary that the numbers below, and `runtime/engine/layout.ts`, describe. */
export const INPUT_SHA256 = '105c3bed22d457e43e3d1c3c1c6959fda62a8fe06f0fc8a985303c3a2be72232';

/** The binary has no name section. These are the C names of the functions we use, as binaryen numbers them. */
export const C = {
  JS_FreeValue: '$0',
  JS_GetPropertyInternal: '$5',
  JS_FreeAtom: '$6',
  JS_Call: '$9',
  JS_DefinePropertyValue: '$11',
  js_malloc: '$20',
  JS_ValueToAtom: '$30',
  JS_NewArray: '$47',
  JS_IteratorClose: '$49',
  JS_FreeCString: '$62',
  JS_NewObject: '$84',
  JS_NewCFunctionData: '$92',
  js_poll_interrupts: '$108',
  free: '$123',
  malloc: '$131',
  JS_ToPrimitiveFree: '$162',
  js_parse_assign_expr2: '$167',
  JS_FreeContext: '$172',
  JS_CallInternal: '$202',
  js_new_promise_capability: '$227',
  JS_NewObjectFromShape: '$235',
  JS_GetModuleNamespace: '$237',
  js_parse_unary: '$242',
  js_parse_function_decl2: '$247',
  JS_NewString: '$278',
  js_array_buffer_constructor3: '$279',
  js_parse_expr_binary: '$280',
  re_parse_disjunction: '$291',
  async_func_resume: '$302',
  perform_promise_then: '$305',
  JS_EnqueueJob: '$316',
  build_backtrace: '$329',
  JS_IteratorNext2: '$397',
  json_parse_value: '$453',
  js_json_to_str: '$454',
  js_def_malloc: '$480',
  js_promise_then: '$507',
  js_resolve_module: '$508',
  JS_ToPropertyKey: '$512',
  JS_CallConstructorInternal: '$517',
  JS_Eval: '$537',
  JS_ToCStringLen2: '$563',
  set_date_fields: '$569',
  getTimezoneOffset: '$570',
  js_parse_postfix_expr: '$574',
  internalize_json_property: '$605',
  fulfill_or_reject_promise: '$630',
  JS_FlattenIntoArray: '$644',
  __JS_NewAtomInit: '$649',
  js_create_resolving_functions: '$667',
  js_promise_constructor: '$668',
  JS_EvalFunctionInternal: '$669',
  JS_RunGCInternal: '$712',
  JS_IsInstanceOf: '$714',
  js_alloc_string_rt: '$741',
  realloc: '$756',
  js_proxy_prevent_extensions: '$874',
  js_proxy_is_extensible: '$875',
  js_proxy_set_prototype: '$876',
  js_proxy_get_prototype: '$877',
  js_proxy_get: '$879',
  js_proxy_has: '$880',
  js_proxy_define_own_property: '$881',
  js_proxy_delete_property: '$882',
  js_proxy_get_own_property_names: '$883',
  js_proxy_get_own_property: '$884',
  js_promise_resolve_function_call: '$988',
  QTS_NewContext: '$993',
  js_proxy_call: '$996',
  js_call_bound_function: '$1005',
  js_call_c_function: '$1017',
  js_def_realloc: '$1040',
  js_def_free: '$1041',
  JS_NewRuntime: '$1046',
  js_dynamic_import_job: '$1105',
  QTS_bjson_decode: '$1110',
  QTS_bjson_encode: '$1113',
  QTS_ExecutePendingJob: '$1184',
  __wasm_call_ctors: '$1320',
} as const;

/** The C stack pointer. */
export const SP = '$global$0';
/** Function pointers that the binary already has. */
export const TABLE = { js_array_buffer_free: 44, qts_interrupt_handler: 49 } as const;

export const UNDEFINED = '(i64.const 0x300000000)';
export const UNINITIALIZED = '(i64.const 0x400000000)';
export const isObject = (value: string): string => `(i64.ge_u ${value} (i64.const 0xffffffff00000000))`;

/** Expands the shorthand `%name` to `(local.get $name)`, which keeps hand-written functions readable. */
export const wat = (text: TemplateStringsArray, ...values: (string | number)[]): string =>
  String.raw(text, ...values).replace(/%(\w+)/g, '(local.get $$$1)');
