import type * as node from '../node/addons.ts';
import { needsMachine } from './machine.ts';

const addon = needsMachine('A native addon');

export const openAddon: typeof node.openAddon = addon;
export const isExternal: typeof node.isExternal = addon;
export const followNativeWork: typeof node.followNativeWork = addon;
export type { NativeWork } from '../node/addons.ts';
