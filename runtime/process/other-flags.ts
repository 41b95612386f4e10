/** Node's and V8's flags that minirt does not act on. */

/** They change no result. In `NODE_OPTIONS` they act on the Node that hosts minirt. */
export const HOST_TUNING: readonly string[] = [
  '--interpreted-frames-native-stack',
  '--max-semi-space-size',
  '--perf-basic-prof',
  '--perf-basic-prof-only-functions',
  '--perf-prof',
  '--perf-prof-unwinding-info',
  '--use-largepages',
  '--v8-pool-size',
];

/** Node has these on unless it is told otherwise, and minirt has them on always. */
const ON =
  /^(addons|async-context-frame|extra-info-on-fatal-exception|global-search-paths|(experimental-)?(require-module|strip-types)|enable-network-family-autoselection|experimental-(abortcontroller|detect-module|fetch|global-(customevent|navigator|webcrypto)|json-modules|modules|repl-await|report|sqlite|top-level-await|wasm-modules|websocket|worker)|napi-modules)$/;

/** They tune or check, so neither they nor their opposites change a result. */
const TUNING =
  /^((always-)?(opt|sparkplug|maglev|turbofan)|lazy|liftoff|(concurrent|incremental|parallel|turbo)-.*|compilation-cache|flush-bytecode|gc-(global|interval)|optimize-for-size|single-threaded(-gc)?|use-idle-notification|(min-semi|initial-old)-space-size|initial-heap-size|disable-(sigusr1|wasm-trap-handler)|zero-fill-buffers|use-bundled-ca|node-snapshot|force-async-hooks-checks|debug-arraybuffer-allocations|verify-base-objects|http-parser)$/;

/** Likewise, with a value that may be the next word. */
const VALUED = /^(use-largepages|v8-pool-size|(es-module|experimental)-specifier-resolution)$/;

/** Off unless asked for. */
const LACKED =
  /^(allow-(natives-syntax|wasi)|(build-)?snapshot.*|completion-bash|heap-prof.*|debug-port|diagnostic-dir|disable-proto|disallow-code-generation-from-strings|enable-(etw-stack-walking|fips)|entry-url|experimental-.*|expose-internals|force-.*|frozen-intrinsics|harmony.*|heapsnapshot-.*|icu-data-dir|inspect.*|localstorage-file|max-(heap-size|old-space-size-percentage)|node-memory-debug|openssl-.*|prof(-process)?|random-seed|report-.*|secure-heap.*|stack-size|test-.*|tls-.*|trace-.*|track-heap-objects|use-(env-proxy|openssl-ca|strict|system-ca)|v8-options)$/;

export function kindOfOtherFlag(spelling: string): 'harmless' | 'harmless with a value' | 'lacked' | undefined {
  const [, no, name = ''] = /^--(no-)?(.*)/.exec(spelling.replaceAll('_', '-')) ?? [];
  if (VALUED.test(name)) return 'harmless with a value';
  if (HOST_TUNING.includes(`--${name}`) || TUNING.test(name)) return 'harmless';
  if (ON.test(name) || (no && /^(allow-.*|permission)$/.test(name))) return no ? 'lacked' : 'harmless';
  return LACKED.test(name) ? (no ? 'harmless' : 'lacked') : undefined;
}
