import { codedError } from '../core/errors.ts';
import type { Refusal } from '../core/trace.ts';

/** What a guest may do beyond computing. Files are granted through its file system. */
export interface Grants {
  /** `true` for any use of the network, or the entries of the `net` option. */
  net: true | readonly string[];
  childProcess: boolean;
  addons: boolean;
  /** A worker can do no more than its parent, so only the command line, which follows Node, withholds this. */
  workers: boolean;
  /** Opening the inspector's port, through which a client can do all that the guest can. */
  inspector: boolean;
  /** Facts about the host machine and process, and control of that process: its title, umask and ids. */
  system: boolean;
  /** Hearing the signals that the host process is sent. */
  signals: boolean;
  /** Whether a refusal should name the library's option or the command line's flag. */
  grantedBy: 'options' | 'flags';
  /** Hears of each refusal, even one that the guest catches. */
  onRefusal?: ((refusal: Refusal) => void) | undefined;
}

export const NO_GRANTS: Grants = {
  net: [],
  childProcess: false,
  addons: false,
  workers: false,
  inspector: false,
  system: false,
  signals: false,
  grantedBy: 'options',
};
export const ALL_GRANTS: Grants = {
  net: true,
  childProcess: true,
  addons: true,
  workers: true,
  inspector: true,
  system: true,
  signals: true,
  grantedBy: 'flags',
};

const PERMISSIONS = {
  FileSystemRead: { options: 'the `mounts` option', flags: '--allow-fs-read' },
  FileSystemWrite: { options: 'a mount with `write: true`', flags: '--allow-fs-write' },
  Net: { options: 'the `net` option', flags: '--allow-net' },
  ChildProcess: { options: 'the `childProcess` option', flags: '--allow-child-process' },
  Addon: { options: 'the `addons` option', flags: '--allow-addons' },
  WorkerThreads: { options: 'no option', flags: '--allow-worker' },
  Inspector: { options: 'the command line', flags: '--allow-inspector' },
  System: { options: 'a host function in `globals`', flags: 'a run without --permission' },
  Signal: { options: 'a host function in `globals`', flags: 'the main thread' },
} as const;
export type Permission = keyof typeof PERMISSIONS;

/** `resource` is what the guest asked for, in its own terms: never a host path. */
export function accessDenied(
  grants: Pick<Grants, 'grantedBy' | 'onRefusal'>,
  permission: Permission,
  resource = '',
): Error {
  grants.onRefusal?.({ reason: permission, resource });
  const subject = resource === '' ? 'this API' : `'${resource}'`;
  const message = `Access to ${subject} has been restricted. Use ${PERMISSIONS[permission][grants.grantedBy]} to grant it.`;
  return Object.assign(codedError(Error, 'ERR_ACCESS_DENIED', message), { permission, resource });
}

const SWITCHES = {
  ChildProcess: 'childProcess',
  Addon: 'addons',
  WorkerThreads: 'workers',
  Inspector: 'inspector',
  System: 'system',
  Signal: 'signals',
} as const;

export function requireGrant(grants: Grants, permission: keyof typeof SWITCHES, resource?: string): void {
  if (!grants[SWITCHES[permission]]) throw accessDenied(grants, permission, resource);
}
