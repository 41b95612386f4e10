/** A browser has no real files. Nothing here is reached, because it refuses the "mounts" option. */
import type * as node from '../node/files.ts';
import { needsMachine, notInBrowser } from './machine.ts';

const path = needsMachine('A real path');

export const hostPaths: typeof node.hostPaths = {
  isWindows: false,
  ignoresCase: false,
  comparable: path,
  parent: path,
  withoutLinks: path,
  isLink: path,
  isPlainName: path,
  isSpelledAsStored: path,
  isAbsolute: path,
  maxBytes: 0,
  absolute: path,
  resolve: path,
  real: path,
  readlink: path,
  native: path,
};

class Unavailable {
  constructor() {
    throw notInBrowser('A real file');
  }
}

export const RealFile = Unavailable as unknown as typeof node.RealFile;
export const RealBackend = Unavailable as unknown as typeof node.RealBackend;
