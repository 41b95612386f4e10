import type { Symbols } from '../naming.ts';

const METHOD = 'ctx this_val argc argv';

export const symbols: Symbols = {
  // The parser
  cr_realloc: { type: 'iii', calledBy: ['re_parse_nested_class', 'get_class_atom'], has: '(i32.div_s' },
  cr_union_interval: {
    type: 'iiii',
    calledBy: 're_parse_nested_class',
    has: '(i32.store offset=12 %? (i32.add %? (i32.const 1)))',
    parameters: 'cr c1 c2',
  },
  dbuf_insert: { in: ['re_parse_disjunction', '(call ?it %? %? (i32.const 5))'] },
  find_group_name: { type: 'iiii', calledBy: 're_parse_alternative', has: '(i32.load offset=84 %?)' },
  get_class_atom: { says: 'invalid class set operation in regular expression' },
  js_compile_regexp: { says: 'invalid regular expression flags' },
  re_emit_op_u32: { in: ['re_parse_disjunction', '(call ?it %? (i32.const 13) (i32.const 0))'] },
  re_emit_op_u8: { in: ['js_compile_regexp', '(call ?it %? (i32.const 20) (i32.const 0))'] },
  re_emit_char: { type: 'vii', calledBy: 're_emit_string_list', calls: 're_emit_op_u32' },
  re_emit_range: { says: 'too many ranges' },
  re_emit_string_list: { says: 'n <= sl->n_strings', parameters: 's sl' },
  re_parse_alternative: {
    says: 'too many captures',
    parameters: 's is_backward_dir',
    names: [
      '(local.set ?save_last (i32.sub (i32.const 20) %is_backward_dir))',
      '(local.set ?save_first (i32.add %is_backward_dir (i32.const 19)))',
      '(local.set ?back_reference (i32.or (i32.shl %is_backward_dir (i32.const 1)) (i32.const 32)))',
    ],
  },
  re_parse_captures: { type: 'iiiii', calledBy: 're_parse_alternative', has: '(i32.const 253)' },
  re_parse_error: { type: 'viii', calledBy: 're_parse_disjunction' },
  re_parse_nested_class: { says: 'invalid class range' },
  re_parse_out_of_memory: { type: 'vi', calledBy: 're_parse_disjunction' },

  // The matcher
  lre_canonicalize: { type: 'iii', calledBy: 'lre_exec', has: '(i32.const 97)' },
  lre_exec: {
    says: 'val2 < s->capture_count',
    names: ['(i32.sub (local.tee ? (i32.load8_u %?pc)) (i32.const 1))'],
  },
  lre_poll_timeout: { type: 'ii', calledBy: 'lre_exec', has: '(i32.const 10000)' },
  stack_realloc: { type: 'iii', calledBy: 'lre_exec', has: '(memory.copy', parameters: 's n' },

  // RegExp
  check_regexp_getter: { type: 'iiiii', calledBy: 'js_regexp_Symbol_replace', has: '(i32.const -1073741824)' },
  find_property_regexp: { type: 'iiii', calledBy: 'check_regexp_getter' },
  JS_AddIntrinsicRegExp: { says: 'RegExp' },
  js_get_this: { builtin: 'get [Symbol.species]' },
  js_regexp_constructor: { in: ['JS_AddIntrinsicRegExp', '(i32.const "RegExp") (i32.const ?it)'] },
  js_regexp_escape: {
    builtin: 'escape',
    says: 'not a string',
    names: ['(i32.ge_u %?i (i32.and (local.tee ? (i32.load offset=4 %?p))'],
  },
  js_regexp_exec: { builtin: 'exec', parameters: METHOD },
  js_regexp_get_flag: { builtin: 'get global' },
  js_regexp_get_flags: { builtin: 'get flags' },
  js_regexp_get_source: { builtin: 'get source' },
  js_regexp_Symbol_match: { builtin: '[Symbol.match]' },
  js_regexp_Symbol_replace: { builtin: '[Symbol.replace]' },
  js_regexp_Symbol_search: { builtin: '[Symbol.search]' },
  js_regexp_Symbol_split: { builtin: '[Symbol.split]' },
  js_regexp_test: { builtin: 'test' },

  // What those use
  expand_fast_array: { type: 'iiii', calledBy: 'js_regexp_exec', has: '(i32.load offset=36 %?)' },
  js_realloc2: { type: 'iiiii', calledBy: 'expand_fast_array' },
  js_same_value: { type: 'iijj', calledBy: 'js_regexp_get_flag' },
  js_string_GetSubstitution: { type: 'iiijiijjjii' },
  string_advance_index: { type: 'jiji', calledBy: 'js_regexp_Symbol_split' },
  string_buffer_concat: { type: 'iiiii', calledBy: 'js_string_GetSubstitution' },
  string_buffer_concat_value_free: { type: 'iij', calledBy: 'js_string_GetSubstitution', calls: 'JS_ToStringFree' },
  string_buffer_init2: { type: 'iiiii', calledBy: 'js_regexp_escape', has: '(then (i32.const 0))' },
  string_buffer_puts8: { type: 'iii', calledBy: 'js_regexp_escape', has: '(call ? %? %? (call ? %?))' },
};
