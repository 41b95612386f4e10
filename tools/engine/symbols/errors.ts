import type { Symbols } from '../naming.ts';

export const symbols: Symbols = {
  build_backtrace: { says: '    at %s' },
  check_function: { type: 'iij', says: 'not a function' },
  JS_Throw: { type: 'vij', calls: 'JS_FreeValue' },
  JS_ThrowInternalError: { type: 'viii', calledBy: 'add_var' },
  JS_ThrowOutOfMemory: { type: 'vi', calledBy: 'js_mallocz' },
  JS_ThrowRangeError: { type: 'viii', calledBy: 'js_bigint_new' },
  JS_ThrowStackOverflow: { type: 'vi', says: 'stack overflow' },
  JS_ThrowSyntaxError: { type: 'viii', calledBy: 'QTS_bjson_decode' },
  JS_ThrowTypeError: { type: 'viii', calledBy: 'JS_ToPrimitiveFree' },
  JS_ThrowTypeErrorArrayBufferOOB: { says: 'ArrayBuffer is detached or resized' },
  JS_ThrowTypeErrorDetachedArrayBuffer: { says: 'ArrayBuffer is detached' },
  JS_ThrowTypeErrorNotAnObject: { type: 'vi', says: 'not an object' },
};
