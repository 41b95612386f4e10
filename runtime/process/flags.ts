export interface Flag {
  readonly help: string;
  readonly short?: string;
  /** What `--help` calls the value. A flag with none is a switch. */
  readonly value?: string;
  /** Whether the flag is complete without a value, which must then follow an `=`. */
  readonly isValueOptional?: true;
  /** Whether every use adds to a list, rather than replacing the last. */
  readonly repeats?: true;
  readonly choices?: readonly string[];
  /** The flag that this is another spelling of. */
  readonly means?: string;
}

/** The command line's options by their long names, in groups as `--help` shows them. */
export const FLAG_GROUPS: Record<string, Record<string, Flag>> = {
  'What to run': {
    eval: { short: 'e', value: 'code', help: 'run the code' },
    print: { short: 'p', help: 'run the code that follows, and print its value' },
    check: { short: 'c', help: "check the script's syntax without running it" },
    interactive: { short: 'i', help: 'start the REPL even if standard input is not a terminal' },
    'input-type': {
      value: 'type',
      choices: ['commonjs', 'module', 'commonjs-typescript', 'module-typescript'],
      help: 'how to read code from --eval or standard input',
    },
    run: { value: 'name', help: 'run a script of the nearest package.json' },
    version: { short: 'v', help: "print minirt's version" },
    help: { short: 'h', help: 'print this text' },
  },
  'Before the script': {
    require: { short: 'r', value: 'module', repeats: true, help: 'load a CommonJS module first' },
    import: { value: 'module', repeats: true, help: 'load an ES module first' },
    'experimental-loader': { value: 'module', repeats: true, help: 'register the hooks of a module' },
    loader: { value: 'module', repeats: true, means: 'experimental-loader', help: 'its older name' },
    conditions: { short: 'C', value: 'name', repeats: true, help: 'add a condition for package exports' },
    'preserve-symlinks': { help: 'know a module by the path it was found at, links and all' },
    'preserve-symlinks-main': { help: 'the same for the main script' },
    'env-file': { value: 'file', repeats: true, help: 'read environment variables from a file' },
    'env-file-if-exists': { value: 'file', repeats: true, help: 'the same, but the file may be missing' },
    'load-env': { value: 'file', repeats: true, means: 'env-file', help: '--env-file, as --permission takes it' },
    'load-env-if-exists': {
      value: 'file',
      repeats: true,
      means: 'env-file-if-exists',
      help: 'the same for --env-file-if-exists',
    },
    'enable-source-maps': { help: 'show original positions in stack traces' },
    'experimental-strip-types': { help: 'run TypeScript with its types removed, which is the default' },
    'experimental-transform-types': { help: 'run enums, namespaces and parameter properties too' },
    'experimental-import-meta-resolve': { help: "let import.meta.resolve take the importer's URL" },
    'expose-gc': { help: 'define the global gc()' },
    title: { value: 'title', help: 'set process.title' },
    'no-snapshot': { help: 'boot from scratch instead of restoring the heap image' },
    jitless: { help: 'compile no hot code or pattern to WebAssembly' },
  },
  'Permissions and limits': {
    permission: { help: 'deny all but reading the script and its packages; any --allow flag implies it' },
    'allow-fs-read': { value: 'path', repeats: true, help: 'allow reading a file or folder, or * for all' },
    'allow-fs-write': { value: 'path', repeats: true, help: 'allow writing a file or folder, or * for all' },
    'allow-net': { value: 'hosts', isValueOptional: true, repeats: true, help: 'allow the network, or these hosts' },
    'allow-env': {
      value: 'names',
      isValueOptional: true,
      repeats: true,
      help: 'show the environment, or these variables',
    },
    'allow-child-process': { help: 'allow starting programs, which have all of your rights' },
    'allow-addons': { help: 'allow native addons, which have all of your rights' },
    'allow-worker': { help: 'allow worker threads, which have the same grants and share the limits' },
    'allow-inspector': { help: 'allow --inspect and node:inspector' },
    grants: { value: 'file', repeats: true, help: 'read --allow flags from a file, one to a line' },
    timeout: { value: 'ms', help: 'end the program after this many milliseconds' },
    memory: { value: 'mb', help: 'end the program if it needs more than this many megabytes' },
    'max-old-space-size': { value: 'mb', means: 'memory', help: "Node's name for --memory" },
  },
  'Tests of node:test': {
    test: { help: 'run the files that the arguments match, or those with the usual names' },
    'test-name-pattern': { value: 'regexp', repeats: true, help: 'run only the tests whose names match' },
    'test-skip-pattern': { value: 'regexp', repeats: true, help: 'leave out the tests whose names match' },
    'test-only': { help: "run only the tests marked 'only'" },
    'test-timeout': { value: 'ms', help: 'fail a test that takes longer' },
    'test-force-exit': { help: 'exit when the tests have ended, whatever is still open' },
    'test-concurrency': { value: 'files', help: 'how many files run at once' },
    'test-isolation': { value: 'kind', choices: ['process', 'none'], help: 'whether each file gets a process' },
    'experimental-test-isolation': {
      value: 'kind',
      choices: ['process', 'none'],
      means: 'test-isolation',
      help: 'its older name',
    },
    'test-shard': { value: 'index/total', help: 'run one share of the files' },
    'test-global-setup': { value: 'module', help: 'call its globalSetup first and its globalTeardown last' },
    'test-reporter': { value: 'name', repeats: true, help: 'spec, tap, dot, junit, or a module' },
    'test-reporter-destination': { value: 'file', repeats: true, help: 'stdout, stderr or a file, for each reporter' },
  },
  Watching: {
    watch: { help: 'run again when the script or a module that it loaded changes' },
    'watch-path': { value: 'path', repeats: true, help: 'watch this file or folder instead' },
    'watch-preserve-output': { help: 'do not clear the terminal before each run' },
    'watch-kill-signal': { value: 'signal', help: 'what stops the previous run, instead of SIGTERM' },
  },
  Network: {
    'dns-result-order': {
      value: 'order',
      choices: ['verbatim', 'ipv4first', 'ipv6first'],
      help: 'the order of the addresses that a look-up gives',
    },
    'no-network-family-autoselection': { help: "connect to a name's first address only" },
    'network-family-autoselection-attempt-timeout': { value: 'ms', help: 'how long to try each address of a name' },
    'max-http-header-size': { value: 'bytes', help: 'the largest head of an HTTP message' },
    'insecure-http-parser': { help: 'accept malformed HTTP messages' },
  },
  'Seeing inside': {
    inspect: { value: 'address', isValueOptional: true, help: 'listen for a debugger, by default on 127.0.0.1:9229' },
    'inspect-brk': { value: 'address', isValueOptional: true, help: 'the same, and pause at the first statement' },
    'inspect-wait': { value: 'address', isValueOptional: true, help: 'the same, and wait for a debugger to start' },
    'inspect-port': { value: 'address', help: 'the [host:]port for those, and for inspector.open()' },
    'trace-boot': { help: 'print each step of the start, and each binding and built-in module as it loads' },
    'trace-loop': { help: 'print each phase and callback of the event loop, and what keeps it alive' },
    'cpu-prof': { help: 'write a CPU profile when the program ends' },
    'cpu-prof-dir': { value: 'folder', help: 'where to write it' },
    'cpu-prof-name': { value: 'file', help: 'what to call it' },
    'cpu-prof-interval': { value: 'microseconds', help: 'the time between its samples, by default 1000' },
    'jit-stress': {
      value: 'mode',
      choices: ['eager', 'failing'],
      help: 'test the compiler: compile at once, or also make its guards fail',
    },
  },
  'Errors and warnings': {
    'unhandled-rejections': {
      value: 'mode',
      choices: ['throw', 'strict', 'warn', 'warn-with-error-code', 'none'],
      help: 'what a rejection with no handler does',
    },
    'abort-on-uncaught-exception': { help: 'abort instead of exiting on an uncaught error' },
    'stack-trace-limit': { value: 'frames', help: 'set Error.stackTraceLimit' },
    'no-warnings': { help: 'print no warnings' },
    'disable-warning': { value: 'code', repeats: true, help: 'print no warnings of this code or type' },
    'redirect-warnings': { value: 'file', help: 'append warnings to a file' },
    'trace-warnings': { help: 'print the stack of each warning' },
    'no-deprecation': { help: 'drop deprecation warnings' },
    'pending-deprecation': { help: 'warn of pending deprecations too' },
    'throw-deprecation': { help: 'throw deprecation warnings' },
    'trace-deprecation': { help: 'print the stack of each deprecation warning' },
  },
};

export const FLAGS: ReadonlyMap<string, Flag> = new Map(Object.values(FLAG_GROUPS).flatMap(Object.entries));

export function spellingsOf(name: string): string[] {
  const short = FLAGS.get(name)?.short;
  return short === undefined ? [`--${name}`] : [`--${name}`, `-${short}`];
}

/**
 * The flags that `NODE_OPTIONS` can hold. The Node that hosts minirt reads that variable too, so flags that take away
 * rights are left to it.
 */
export const ENVIRONMENT_FLAGS: readonly string[] = [
  ...Object.keys(FLAG_GROUPS['Errors and warnings'] ?? {}),
  ...Object.keys(FLAG_GROUPS.Network ?? {}),
  ...[
    'conditions',
    'enable-source-maps',
    'experimental-import-meta-resolve',
    'experimental-loader',
    'experimental-strip-types',
    'experimental-transform-types',
    'expose-gc',
    'import',
    'input-type',
    'loader',
    'max-old-space-size',
    'preserve-symlinks',
    'preserve-symlinks-main',
    'require',
    'test-isolation',
    'test-name-pattern',
    'test-only',
    'test-reporter',
    'test-reporter-destination',
    'test-shard',
    'test-skip-pattern',
    'title',
  ],
];
