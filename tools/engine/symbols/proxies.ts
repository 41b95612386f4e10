import type { Symbols } from '../naming.ts';

export const symbols: Symbols = {
  js_proxy_call: { type: 'jijjiii', calls: 'JS_ThrowTypeErrorNotAnObject' },
  js_proxy_define_own_property: { says: 'proxy: defineProperty exception' },
  js_proxy_delete_property: { says: 'proxy: inconsistent deleteProperty' },
  js_proxy_get: { says: 'proxy: inconsistent get' },
  js_proxy_get_own_property: { says: 'proxy: inconsistent getOwnPropertyDescriptor' },
  js_proxy_get_own_property_names: { says: 'proxy: duplicate property' },
  js_proxy_get_prototype: { type: 'jij', says: 'proxy: inconsistent prototype' },
  js_proxy_has: { says: 'proxy: inconsistent has' },
  js_proxy_is_extensible: { says: 'proxy: inconsistent isExtensible' },
  js_proxy_prevent_extensions: { says: 'proxy: inconsistent preventExtensions' },
  js_proxy_set_prototype: { type: 'iijj', says: 'proxy: inconsistent prototype' },
};
