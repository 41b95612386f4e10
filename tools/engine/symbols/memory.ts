import { Address } from '../../../runtime/engine/layout.ts';
import type { Symbols } from '../naming.ts';

export const symbols: Symbols = {
  free: { exported: true },
  js_alloc_string_rt: { type: 'iiii', has: '(i32.shl %? (i32.const 31))' },
  js_def_free: { type: 'vii', has: '(i32.sub (i32.load offset=4 %?) (i32.const 8))' },
  js_def_malloc: { says: 'size != 0' },
  js_def_realloc: { type: 'iiii', calls: 'js_def_malloc' },
  JS_FreeAtom: { type: 'vii', calledBy: 'JS_GetPropertyValue' },
  JS_FreeContext: { says: 'ctx->header.ref_count == 0' },
  JS_FreeCString: { type: 'vii', calledBy: 'js_resolve_module' },
  JS_FreeValue: { type: 'vij', calledBy: 'next_token' },
  JS_FreeValueRT: { type: 'vij', calledBy: 'free_var_ref' },
  js_malloc: { type: 'iii', calledBy: 'js_bigint_new' },
  js_mallocz: { type: 'iii', calledBy: 'js_proxy_get_own_property_names' },
  JS_RunGCInternal: { says: 'gc_free_cycles' },
  malloc: { exported: true },
  realloc: { type: 'iii', calls: 'free' },
  sbrk: { type: 'ii', has: `(i32.store (i32.const ${Address.heapEnd})` },
};
