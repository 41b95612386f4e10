import { hostSystem } from '#platform/os';
import { t } from '../runtime/core/codecs.ts';
import { requireGrant } from '../runtime/policy/grants.ts';
import { NEUTRAL_SYSTEM, type SystemFacts } from '../runtime/process/system.ts';
import { type Env, op } from './env.ts';

const fact = <Name extends keyof SystemFacts>(name: Name) =>
  op([], t.data<SystemFacts[Name]>(), (env) => (env.grants.system ? hostSystem.fact(name) : NEUTRAL_SYSTEM[name]));

function priorityOf(env: Env, pid: number): number {
  if (pid === 0 && !env.grants.system) return 0;
  requireGrant(env.grants, 'System', 'os.getPriority');
  return hostSystem.getPriority(pid);
}

export const os = {
  availableParallelism: fact('availableParallelism'),
  cpus: fact('cpus'),
  freemem: fact('freemem'),
  homedir: fact('homedir'),
  hostname: fact('hostname'),
  loadavg: fact('loadavg'),
  machine: fact('machine'),
  networkInterfaces: fact('networkInterfaces'),
  release: fact('release'),
  totalmem: fact('totalmem'),
  type: fact('type'),
  uptime: fact('uptime'),
  userInfo: fact('userInfo'),
  version: fact('version'),
  getPriority: op([t.int32], t.number, priorityOf),
  setPriority: op([t.int32, t.int32], t.void, (env, pid, priority) => {
    requireGrant(env.grants, 'System', 'os.setPriority');
    hostSystem.setPriority(pid, priority);
  }),
};
