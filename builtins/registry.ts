/** Every binding, registered once. Keep each list in alphabetical order. */
import type { GuestBinding, Op } from '../runtime/core/op.ts';
import { addons } from './addons.ts';
import { buffer } from './buffer.ts';
import { children } from './children.ts';
import { compiler } from './compiler.ts';
import { constants } from './constants.ts';
import { crypto } from './crypto.ts';
import { datagrams } from './datagrams.ts';
import { dns } from './dns.ts';
import { encoding } from './encoding.ts';
import { engine } from './engine.ts';
import type { Env } from './env.ts';
import { fetch } from './fetch.ts';
import { fs } from './fs.ts';
import { hash } from './hash.ts';
import { host } from './host.ts';
import { http } from './http.ts';
import { inspector } from './inspector.ts';
import { interrupt } from './interrupt.ts';
import { intl } from './intl.ts';
import { language } from './language.ts';
import { loader } from './loader.ts';
import { loop } from './loop.ts';
import { os } from './os.ts';
import { process } from './process.ts';
import { random } from './random.ts';
import { sockets } from './sockets.ts';
import { sqlite } from './sqlite.ts';
import { stdio } from './stdio.ts';
import { streams } from './streams.ts';
import { syntax } from './syntax.ts';
import { tls } from './tls/index.ts';
import { trace } from './trace.ts';
import { url } from './url.ts';
import { webassembly } from './webassembly.ts';
import { workers } from './workers/index.ts';
import { zlib } from './zlib/index.ts';

export const bindings = {
  addons,
  buffer,
  children,
  compiler,
  constants,
  crypto,
  datagrams,
  dns,
  encoding,
  engine,
  fetch,
  fs,
  hash,
  host,
  http,
  inspector,
  interrupt,
  intl,
  language,
  loader,
  loop,
  os,
  process,
  random,
  sockets,
  sqlite,
  stdio,
  streams,
  syntax,
  tls,
  trace,
  url,
  webassembly,
  workers,
  zlib,
} satisfies Record<string, Record<string, Op<Env>>>;

/** What `internalBinding` returns. */
export type GuestBindings = { [Name in keyof typeof bindings]: GuestBinding<(typeof bindings)[Name]> };

/** Only a heap image, which is built with this list, knows an op by its index here. All else goes by its name. */
export const ops: readonly Op<Env>[] = listOps(bindings);

/** Every start runs this, and plain loops take a third of the time. */
function listOps(all: Record<string, Record<string, Op<Env>>>): Op<Env>[] {
  const list = [];
  for (const prefix of Object.keys(all)) {
    const binding = all[prefix] as Record<string, Op<Env>>;
    for (const key of Object.keys(binding)) {
      const op = binding[key] as Op<Env>;
      op.name = `${prefix}.${key}`;
      list.push(op);
    }
  }
  return list;
}
