import type { Symbols } from '../naming.ts';

export const HOST_MATH = 'acosh asinh atanh cos cosh exp log log10 log1p sin sinh tanh'.split(' ');

const numbers: Symbols = {
  ...Object.fromEntries(HOST_MATH.map((builtin) => [builtin, { builtin }])),
  js_atod: { type: 'diiiii', says: 'Infinity' },
  js_bigint_asUintN: { builtin: 'asUintN' },
  js_bigint_float64_cmp: { type: 'iid', has: '(i64.const 11)', parameters: 'a b' },
  js_bigint_normalize: { type: 'iii', calledBy: 'js_bigint_asUintN', has: '(call ? %? %? (i32.load offset=4 %?))' },
  JS_CompactBigInt: { type: 'jii', calledBy: 'js_bigint_asUintN' },
  js_dtoa2: { says: 'js_dtoa' },
  js_global_parseFloat: { builtin: 'parseFloat' },
  js_global_parseInt: { builtin: 'parseInt' },
  js_math_hypot: { builtin: 'hypot' },
  js_pow: { builtin: 'pow' },
  JS_ToBigIntFree: { says: 'cannot convert to bigint' },
  JS_ToIndex: { type: 'iiij', says: 'invalid array index' },
  JS_ToNumberHintFree: { says: 'cannot convert bigint to number' },
  pow: { calledBy: 'js_pow' },
};

const arrays: Symbols = {
  js_allocate_fast_array: { type: 'jij', says: 'invalid array length' },
  js_array_sort: { builtin: 'sort', calls: 'js_get_length64' },
  JS_CopySubArray: {
    type: 'iijjjji',
    calls: 'JS_TryGetPropertyInt64',
    parameters: 'ctx obj to_pos from_pos count dir',
  },
  js_create_from_ctor: { type: 'jiji', calledBy: 'js_array_buffer_constructor3' },
  JS_GetPropertyUint32: { type: 'jiji', calledBy: 'JS_GetPropertyInternal' },
  JS_SetPropertyUint32: { type: 'iijij', calledBy: 'js_typed_array_constructor' },
  JS_TryGetPropertyInt64: { type: 'iijji', calledBy: 'js_array_sort' },
  js_typed_array_constructor: { says: 'invalid offset' },
  js_typed_array_constructor_ta: {
    type: 'jijjii',
    calls: 'typed_array_is_oob',
    parameters: 'ctx new_target src_obj classid len',
  },
  js_typed_array_get_length_unsafe: { type: 'iij', calledBy: 'js_typed_array_sort', calls: 'get_typed_array' },
  js_typed_array_sort: { builtin: 'sort', beside: 'subarray' },
  rqsort: { type: 'viiiii', calledBy: 'js_array_sort' },
  typed_array_init: { type: 'iijjjji', calledBy: 'js_typed_array_constructor' },
};

const strings: Symbols = {
  __JS_NewAtom: { type: 'iiii', calledBy: '__JS_NewAtomInit', has: '(i32.const 30)', parameters: 'rt str atom_type' },
  js_json_parse: { builtin: 'parse', says: '<input>' },
  js_json_to_str: { parameters: 'ctx jsc val indent' },
  js_new_string8_len: { type: 'jiii', calledBy: 'js_sub_string', calls: 'JS_AtomToString' },
  js_new_string_rope: { type: 'jijj', says: 'string too long', calls: 'js_malloc' },
  js_rebalancee_string_rope_rec: { type: 'iiij', calls: 'js_new_string_rope', parameters: 'ctx buckets val' },
  js_string_CreateHTML: { builtin: 'anchor' },
  js_sub_string: { parameters: 'ctx p start end' },
  JS_ToCString: { type: 'iij', calledBy: 'js_global_parseFloat' },
  JS_ToCStringLen: { type: 'iiij', calledBy: 'JS_ToNumberHintFree' },
  string_buffer_concat_value_free: { type: 'iij', has: '(call $JS_ToStringFree (i32.load %?) %?)' },
};

const objects: Symbols = {
  add_property: { parameters: 'ctx p prop prop_flags' },
  check_define_prop_flags: { type: 'iii', calledBy: 'js_proxy_get_own_property', has: '(i32.const 257)' },
  js_free_desc: { type: 'vii', calledBy: 'js_proxy_get_own_property' },
  js_function_bind: { builtin: 'bind', parameters: 'ctx this_val argc argv' },
  js_function_toString: { builtin: 'toString', says: 'function ', parameters: 'ctx this_val argc argv' },
  JS_GetPropertyInternal: { parameters: 'ctx obj prop this_obj throw_ref_error' },
  JS_GetPrototype: { type: 'jij', calledBy: 'js_proxy_get_prototype' },
  js_object_getOwnPropertyDescriptor: {
    builtin: 'getOwnPropertyDescriptor',
    parameters: 'ctx this_val argc argv magic',
  },
  js_proxy_get_own_property: {
    parameters: 'ctx pdesc obj prop',
    names: ['(global.set $stackPointer (local.tee ?c_frame'],
  },
  js_proxy_get_own_property_names: {
    parameters: 'ctx ptab plen obj',
    names: ['(i32.lt_s (call ? %?tab %? (i32.load offset=4 (i32.add'],
  },
  js_same_value: { type: 'iijj', calledBy: 'js_proxy_get' },
  JS_SetPrototypeInternal: { says: 'circular prototype chain' },
  js_shape_prepare_update: { type: 'iiii', calledBy: 'JS_DefineProperty', has: '(i32.store8 offset=16' },
  js_throw_type_error: { says: 'invalid property access', parameters: 'ctx this_val argc argv' },
};

const iteration: Symbols = {
  js_async_generator_resolve_function: {
    says: 'js_async_generator_resolve_function',
    parameters: 'ctx this_obj argc argv magic func_data',
  },
  js_async_generator_resume_next: {
    says: 'js_async_generator_resume_next',
    parameters: 'ctx s',
    names: ['(loop ?next_request (br_if ?done (i32.eq (local.tee ? (i32.load offset=16 %s))'],
  },
  JS_CopyDataProperties: {
    type: 'iijjji',
    calls: 'JS_GetPropertyInternal',
    parameters: 'ctx target source excluded setprop',
  },
  js_error_constructor: {
    type: 'jijiii',
    calls: ['JS_NewObjectProtoClass', 'JS_IteratorClose'],
    parameters: 'ctx error argc argv magic',
  },
  js_iterator_wrap_next: { builtin: 'return', calls: ['JS_GetOpaque2', 'JS_IteratorNext2'] },
  js_iterator_helper_next: { says: 'cannot invoke a running iterator' },
};

const collection: Symbols = {
  gc_scan_incref_child: { in: ['JS_RunGCInternal', '(call $mark_children %? %? (i32.const ?it))'] },
  js_map_mark: { type: 'viji', has: ['(i64.load offset=16 %?)', '(i64.load offset=24 %?)', '(br_if ? (i32.load %?))'] },
  js_weakref_constructor: {
    says: ["constructor requires 'new'", 'invalid target'],
    parameters: 'ctx new_target argc argv',
  },
  js_weakref_deref: { builtin: 'deref', parameters: 'ctx this_val argc argv' },
  QTS_ExecutePendingJob: { parameters: 'rt max_jobs last_job_context' },
  JS_RunGCInternal: { parameters: 'rt remove_weak_objects' },
  mark_children: { type: 'viii', calledBy: 'JS_RunGCInternal', has: '(br_table', parameters: 'rt gp mark_func' },
};

export const symbols: Symbols = { ...numbers, ...arrays, ...strings, ...objects, ...iteration, ...collection };
