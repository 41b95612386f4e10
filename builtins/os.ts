import { t } from '../runtime/core/codecs.ts';
import { hostSystem } from '../runtime/platform/machine.ts';
import { NEUTRAL_SYSTEM, type SystemFacts } from '../runtime/process/system.ts';
import { op } from './env.ts';

const fact = <Name extends keyof SystemFacts>(name: Name) =>
  op.reads([], t.data<SystemFacts[Name]>(), (env) =>
    env.grants.system ? hostSystem.fact(name) : NEUTRAL_SYSTEM[name],
  );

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
  ownPriority: op.reads([], t.number, (env) => (env.grants.system ? hostSystem.getPriority(0) : 0)),
  getPriority: op
    .reads([t.int32], t.number, (_, pid) => hostSystem.getPriority(pid))
    .needs('System', () => 'os.getPriority'),
  setPriority: op
    .acts([t.int32, t.int32], t.void, (_, pid, priority) => hostSystem.setPriority(pid, priority))
    .needs('System', () => 'os.setPriority'),
};
