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

/** They tune, or ask for what is so already. Leaving them out changes no result. */
const HARMLESS =
  /^--(((no-)?(opt|lazy|sparkplug|maglev|turbofan|liftoff|concurrent-.*|turbo-.*))|min-semi-space-size|disable-(sigusr1|wasm-trap-handler)|zero-fill-buffers|use-bundled-ca|no-node-snapshot|no-force-async-hooks-checks|enable-network-family-autoselection|experimental-(abortcontroller|detect-module|fetch|global-(customevent|webcrypto)|json-modules|modules|repl-await|require-module|sqlite|top-level-await|websocket|worker))$/;

const LACKED =
  /^--(allow-(natives-syntax|wasi)|(build-)?snapshot.*|completion-bash|heap-prof.*|debug-port|diagnostic-dir|disable-proto|disallow-code-generation-from-strings|enable-(etw-stack-walking|fips)|entry-url|(no-)?experimental-.*|force-.*|frozen-intrinsics|harmony.*|heapsnapshot-.*|icu-data-dir|inspect.*|loader|localstorage-file|max-old-space-size-percentage|no-(addons|async-context-frame|extra-info-on-fatal-exception|global-search-paths|require-module|strip-types)|node-memory-debug|openssl-.*|prof(-process)?|report-.*|secure-heap.*|stack-size|test-.*|tls-.*|trace-.*|track-heap-objects|use-(env-proxy|openssl-ca|system-ca)|v8-options)$/;

export function kindOfOtherFlag(spelling: string): 'harmless' | 'lacked' | undefined {
  const long = spelling.replaceAll('_', '-');
  return HOST_TUNING.includes(long) || HARMLESS.test(long) ? 'harmless' : LACKED.test(long) ? 'lacked' : undefined;
}
