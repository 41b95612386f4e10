import type { Symbols } from '../naming.ts';

export const symbols: Symbols = {
  add_arguments_var: { type: 'iii', has: '(i32.load offset=152 %?)' },
  add_global_var: { type: 'iiii', has: '(i32.const 252)' },
  find_global_var: { type: 'iii', has: '(i32.load offset=252 %?)' },
  get_closure_var: { type: 'iiiiiiiiii', calledBy: 'resolve_scope_var' },
  js_free_function_def: {
    type: 'vii',
    calledBy: ['js_create_function', 'js_parse_function_decl2'],
    calls: 'JS_FreeAtom',
  },
  js_function_constructor: { says: ' anonymous(' },
  JS_FreePropertyEnum: { type: 'viii', calledBy: 'JS_GetOwnPropertyNamesInternal' },
  JS_GetOwnPropertyInternal: {
    type: 'iiiii',
    calledBy: ['js_object_propertyIsEnumerable', 'js_proxy_get_own_property'],
  },
  js_obj_to_desc: { says: 'invalid getter' },
  JS_ObjectDefineProperties: { type: 'iijj', calls: 'JS_ToObject' },
  js_object_propertyIsEnumerable: { builtin: 'propertyIsEnumerable' },
  js_parse_error_reserved_identifier: { type: 'vi', says: "'%s' is a reserved identifier" },
  update_token_ident: { type: 'vi', calledBy: ['next_token', 'js_parse_function_decl2'] },
  var_object_test: { type: 'viiiiiii', calledBy: 'resolve_scope_var' },
};
