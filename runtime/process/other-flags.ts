/** Node's and V8's flags that minirt does not act on. */

/** They tune, or ask for what is so already. Leaving them out changes no result. */
const HARMLESS =
  /^--(((no-)?(opt|lazy|sparkplug|maglev|turbofan|liftoff|concurrent-.*|turbo-.*))|(max|min)-semi-space-size|v8-pool-size|use-largepages|disable-(sigusr1|wasm-trap-handler)|interpreted-frames-native-stack|zero-fill-buffers|use-bundled-ca|no-node-snapshot|no-force-async-hooks-checks|enable-network-family-autoselection|experimental-(abortcontroller|detect-module|fetch|global-(customevent|webcrypto)|json-modules|modules|repl-await|require-module|sqlite|top-level-await|websocket|worker))$/;

const LACKED =
  /^--(allow-(natives-syntax|wasi)|(build-)?snapshot.*|completion-bash|heap-prof.*|debug-port|diagnostic-dir|disable-proto|disallow-code-generation-from-strings|enable-(etw-stack-walking|fips)|entry-url|(no-)?experimental-.*|force-.*|frozen-intrinsics|harmony.*|heapsnapshot-.*|icu-data-dir|inspect.*|loader|localstorage-file|max-old-space-size-percentage|no-(addons|async-context-frame|extra-info-on-fatal-exception|global-search-paths|require-module|strip-types)|node-memory-debug|openssl-.*|prof(-process)?|report-.*|secure-heap.*|stack-size|test-.*|tls-.*|trace-.*|track-heap-objects|use-(env-proxy|openssl-ca|system-ca)|v8-options)$/;

export function kindOfOtherFlag(spelling: string): 'harmless' | 'lacked' | undefined {
  const long = spelling.replaceAll('_', '-');
  return HARMLESS.test(long) ? 'harmless' : LACKED.test(long) ? 'lacked' : undefined;
}
