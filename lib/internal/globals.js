const { defineLazyExports } = require('internal/lazy');
const { queueMicrotask } = require('internal/loop/callbacks');
const { setImmediate, clearImmediate } = require('internal/loop/immediates');
const { setTimeout, clearTimeout, setInterval, clearInterval } = require('internal/loop/timers');

Object.assign(globalThis, {
  global: globalThis,
  clearImmediate,
  setImmediate,
  clearInterval,
  clearTimeout,
  setInterval,
  setTimeout,
  queueMicrotask,
});
Object.defineProperty(globalThis, 'process', { value: process, writable: true, configurable: true });

/**
 * Globals that load on first use, in alphabetical order of their modules. Each module exports them by these names.
 * @type {Record<string, string[]>}
 */
const LAZY_GLOBALS = {
  buffer: ['Buffer', 'atob', 'btoa'],
  'internal/abort_controller': ['AbortController', 'AbortSignal'],
  'internal/blob': ['Blob', 'File'],
  'internal/dom_exception': ['DOMException'],
  'internal/encoding': ['TextDecoder', 'TextEncoder'],
  'internal/events/event': ['CustomEvent', 'Event'],
  'internal/events/event_target': ['EventTarget'],
  'internal/events/message_event': ['MessageEvent'],
  'internal/fetch/fetch': ['fetch'],
  'internal/fetch/form_data': ['FormData'],
  'internal/fetch/headers': ['Headers'],
  'internal/fetch/request': ['Request'],
  'internal/fetch/response': ['Response'],
  'internal/messaging': ['BroadcastChannel', 'MessageChannel', 'MessagePort'],
  'internal/navigator': ['Navigator', 'navigator'],
  'internal/structured_clone': ['structuredClone'],
  'internal/url/pattern': ['URLPattern'],
  'internal/url/search_params': ['URLSearchParams'],
  'internal/url/url': ['URL'],
  'internal/webassembly/index': ['WebAssembly'],
  'internal/webcrypto/crypto': ['Crypto', 'crypto'],
  'internal/webcrypto/key': ['CryptoKey'],
  'internal/webcrypto/subtle': ['SubtleCrypto'],
  'internal/websocket/events': ['CloseEvent'],
  'internal/websocket/websocket': ['WebSocket'],
  perf_hooks: [
    'Performance',
    'PerformanceEntry',
    'PerformanceMark',
    'PerformanceMeasure',
    'PerformanceObserver',
    'PerformanceObserverEntryList',
    'PerformanceResourceTiming',
    'performance',
  ],
  'stream/web': [
    'ByteLengthQueuingStrategy',
    'CompressionStream',
    'CountQueuingStrategy',
    'DecompressionStream',
    'ReadableByteStreamController',
    'ReadableStream',
    'ReadableStreamBYOBReader',
    'ReadableStreamBYOBRequest',
    'ReadableStreamDefaultController',
    'ReadableStreamDefaultReader',
    'TextDecoderStream',
    'TextEncoderStream',
    'TransformStream',
    'TransformStreamDefaultController',
    'WritableStream',
    'WritableStreamDefaultController',
    'WritableStreamDefaultWriter',
  ],
};

/** The few of them that Node shows in `Object.keys(globalThis)`. */
const ENUMERABLE = ['atob', 'btoa', 'crypto', 'fetch', 'navigator', 'performance', 'structuredClone'];

defineLazyExports(globalThis, LAZY_GLOBALS, (name) => ENUMERABLE.includes(name));
for (const name of ENUMERABLE) {
  // Asking for a global's descriptor would load the engine's rare calls into every heap.
  const getter = Reflect.get(Object.prototype, '__lookupGetter__').call(globalThis, name);
  Object.defineProperty(getter, 'name', { value: `get ${name}` });
}
Object.defineProperty(globalThis, 'console', { value: require('console'), writable: true, configurable: true });
