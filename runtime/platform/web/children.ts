import type * as node from '../node/children.ts';
import { needsMachine } from './machine.ts';

export type { HostChild } from '../node/children.ts';

export const spawn: typeof node.spawn = needsMachine('child_process');
export const spawnSync: typeof node.spawnSync = needsMachine('child_process');
export const neutralFolder: typeof node.neutralFolder = needsMachine('child_process');
export const killFamily: typeof node.killFamily = needsMachine('child_process');
export const HAS_PROCESS_GROUPS = false;
