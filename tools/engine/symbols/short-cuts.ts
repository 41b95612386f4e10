import type { Symbols } from '../naming.ts';

export const symbols: Symbols = {
  // Strings
  js_alloc_string: { type: 'iiii', calledBy: 'js_new_string8_len' },
  js_string_includes: {
    says: 'regexp not supported',
    names: ['(call $string_cmp %?p %?p1 %?i (i32.const 0)', '(i32.ne %?stop %i)'],
  },
  js_string_indexOf: {
    builtin: 'indexOf',
    beside: 'charCodeAt',
    names: ['(call $string_cmp %?p %?p1 %?i (i32.const 0)', '(i32.ne %i %?stop)'],
  },
  js_string_toLowerCase: { builtin: 'toLowerCase', parameters: 'ctx this_val argc argv to_lower' },
  string_cmp: { type: 'iiiiii', calledBy: 'js_string_includes', has: '(loop', parameters: 'p1 p2 x1 x2 len' },
  string_indexof: { type: 'iiii', calls: 'string_cmp' },

  // JSON
  json_next_token: { says: 'Bad control character in string literal' },
  JS_ToQuotedString: { type: 'iiij', says: '\\u%04x', parameters: 'ctx b val' },
  string_buffer_write8: { type: 'iiii', calledBy: 'string_buffer_puts8' },

  // Arrays
  js_array_concat: { builtin: 'concat', says: 'Array loo long' },
  js_array_constructor: { in: ['JS_ArraySpeciesCreate', '(call ?it %? (i64.const 12884901888) (i32.const 1)'] },
  JS_ArraySpeciesCreate: { type: 'jijj', calledBy: 'js_array_concat', calls: 'js_same_value' },
  JS_DefinePropertyValueValue: {
    type: 'iijjji',
    calledBy: 'js_regexp_exec',
    parameters: 'ctx this_obj prop val flags',
  },
  JS_TryGetPropertyInt64: { parameters: 'ctx obj idx pval' },

  // Keys
  JS_GetOwnPropertyNames2: {
    type: 'jijii',
    calls: 'JS_GetOwnPropertyNamesInternal',
    calledBy: 'js_json_to_str',
    parameters: 'ctx obj flags kind',
  },
  JS_GetOwnPropertyNamesInternal: { says: 'num_index == num_keys_count', parameters: 'ctx ptab plen p flags' },
};
