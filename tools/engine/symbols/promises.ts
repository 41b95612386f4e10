import type { Symbols } from '../naming.ts';

export const symbols: Symbols = {
  async_func_resume: { says: '!s->is_completed' },
  fulfill_or_reject_promise: { type: 'vijji', calledBy: 'js_promise_resolve_function_call' },
  js_dynamic_import_job: { says: 'no function filename for import()' },
  JS_EnqueueJob: { type: 'viiii', calledBy: 'perform_promise_then' },
  JS_GetModuleNamespace: { type: 'jii', calls: 'add_property' },
  js_new_promise_capability: { type: 'jiij', calledBy: 'js_promise_then' },
  js_promise_constructor: { type: 'jijii', calls: 'js_create_resolving_functions', parameters: 'ctx obj argc argv' },
  js_promise_resolve_function_call: { says: 'promise self resolution' },
  js_promise_then: { builtin: 'then', parameters: 'ctx this_val argc argv' },
  js_resolve_module: { type: 'iii', calledBy: 'js_dynamic_import_job' },
  perform_promise_then: { type: 'iijii', calledBy: 'js_promise_then' },
  promise_reaction_job: { in: ['perform_promise_then', '(call $JS_EnqueueJob * (i32.const ?it)'] },
};
