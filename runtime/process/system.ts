/** What the `os` module can tell about a machine, by the names of its functions. */
export interface SystemFacts {
  availableParallelism: number;
  cpus: object[];
  freemem: number;
  homedir: string;
  hostname: string;
  loadavg: number[];
  machine: string;
  networkInterfaces: object;
  release: string;
  totalmem: number;
  type: string;
  uptime: number;
  userInfo: { uid: number; gid: number; username: string; homedir: string; shell: string | null };
  version: string;
}

/** The same on every host: what a guest is told when it may know nothing of the real machine. */
export const NEUTRAL_SYSTEM: SystemFacts = {
  availableParallelism: 1,
  cpus: [],
  freemem: 0,
  homedir: '/',
  hostname: 'localhost',
  loadavg: [0, 0, 0],
  machine: 'wasm32',
  networkInterfaces: {},
  release: '0.0.0',
  totalmem: 0,
  type: 'Linux',
  uptime: 0,
  userInfo: { uid: 1000, gid: 1000, username: 'guest', homedir: '/', shell: null },
  version: 'minirt',
};
