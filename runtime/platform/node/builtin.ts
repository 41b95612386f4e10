import { createRequire } from 'node:module';

interface Builtins {
  async_hooks: typeof import('node:async_hooks');
  buffer: typeof import('node:buffer');
  child_process: typeof import('node:child_process');
  crypto: typeof import('node:crypto');
  dgram: typeof import('node:dgram');
  dns: typeof import('node:dns');
  fs: typeof import('node:fs');
  http: typeof import('node:http');
  http2: typeof import('node:http2');
  https: typeof import('node:https');
  net: typeof import('node:net');
  os: typeof import('node:os');
  stream: typeof import('node:stream');
  tls: typeof import('node:tls');
  tty: typeof import('node:tty');
  url: typeof import('node:url');
  util: typeof import('node:util');
  v8: typeof import('node:v8');
  vm: typeof import('node:vm');
  worker_threads: typeof import('node:worker_threads');
  zlib: typeof import('node:zlib');
}

const load = createRequire(process.execPath);
const loaded: Partial<Builtins> = {};

/** One of the host's modules, loaded on first use: most take milliseconds, which a short script should not pay. */
export function builtin<K extends keyof Builtins>(name: K): Builtins[K] {
  loaded[name] ??= load(`node:${name}`);
  return loaded[name] as Builtins[K];
}
