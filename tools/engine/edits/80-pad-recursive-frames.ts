/**
 * The engine watches only its C stack, but each call also takes from the thread's own, and an overflow of that ends
 * the guest. This keeps every recursion within the ratio between the two that `runtime/platform/stack.ts` relies on.
 *
 * In C: each of these functions has an unused array among its locals.
 */
import { SP } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

/** Bytes to add to the C frame of one function in each cycle that needs it, measured in both of V8's compilers. */
const PADDING: Record<string, number> = {
  json_parse_value: 64,
  internalize_json_property: 64,
  // More than the ratio needs. It searches all the levels above it for a cycle, which for a deep value took minutes.
  js_json_to_str: 144,
  JS_FlattenIntoArray: 48,
  JS_IteratorNext2: 96,
  js_call_bound_function: 64,
  JS_CallConstructorInternal: 48,
  js_call_c_function: 48,
  JS_IsInstanceOf: 48,
  JS_ToPrimitiveFree: 128,
  async_func_resume: 64,
  js_parse_assign_expr2: 48,
  js_parse_expr_binary: 64,
  js_parse_unary: 64,
  js_parse_postfix_expr: 112,
  js_parse_function_decl2: 144,
  re_parse_disjunction: 48,
  js_proxy_call: 80,
  js_proxy_define_own_property: 128,
  js_proxy_delete_property: 112,
  js_proxy_get: 48,
  js_proxy_get_own_property: 64,
  js_proxy_get_own_property_names: 64,
  js_proxy_get_prototype: 64,
  js_proxy_has: 32,
  js_proxy_is_extensible: 32,
  js_proxy_prevent_extensions: 48,
  js_proxy_set_prototype: 64,
};

export const test = ['test/engine/recursion.test.js', 'deep recursion through %s can be caught'];

export function apply(module: WatModule): void {
  for (const [name, bytes] of Object.entries(PADDING)) {
    const move = (way: string) => `(global.set ${SP} (i32.${way} (global.get ${SP}) (i32.const ${bytes})))`;
    module.surround(name, move('sub'), move('add'));
  }
}
