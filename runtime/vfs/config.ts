import type { AllowedPaths } from '../policy/allow-list.ts';
import type { Mount } from '../policy/mount-table.ts';

/** What files a guest has. All of it is plain data, which can be posted to another thread. */
export type FileSystemConfig = RealFiles | AllowedFiles | SandboxFiles;

/** The host's whole file system, with the user's own rights. */
export interface RealFiles {
  kind: 'real';
}

/** The host's file system behind the values of `--allow-fs-read` and `--allow-fs-write`. */
export interface AllowedFiles extends AllowedPaths {
  kind: 'allowed';
}

/** Files in memory, with real folders mounted among them. Relative guest paths start at the working folder. */
export interface SandboxFiles {
  kind: 'sandbox';
  /** Never changed: a guest that writes to one gets its own copy. */
  files?: Record<string, string | Uint8Array> | undefined;
  mounts?: Record<string, Mount> | undefined;
  /** The tree to start from, before `files` are added. */
  saved?: SavedFiles | undefined;
  /** By the earlier processes of the same sandbox, all of which share its `writeMb`. */
  written?: Written | undefined;
  /** Whether `saved` is of this very process, on another thread. It then finds all as it left it. */
  isResumed?: boolean | undefined;
}

export interface Written {
  bytes: number;
  entries: number;
}

export interface SavedTree {
  /** The root comes first. */
  nodes: SavedNode[];
  lastIno: number;
  /** The tree's count of them at the time. */
  edits?: number;
  /** The index of each open descriptor's node, which may have no name. */
  open?: Map<number, number>;
}

export interface SavedFiles extends SavedTree {
  cwd: string;
  /** The edits to each overlay, by mount point. */
  overlays?: Record<string, SavedTree> | undefined;
  written: Written;
  /** The real folder of each mount point. */
  roots: Record<string, string>;
}

export interface SavedNode {
  ino: number;
  mode: number;
  times: [atime: number, mtime: number, ctime: number, birthtime: number];
  /** A file's bytes, a link's target, or a directory's names, each with an index into `nodes`. */
  content: Uint8Array | string | [string, number][];
  /** In an overlay: where on the disk a file's bytes are, or a directory's other entries, from the mount's root. */
  origin?: string;
  /** The entries there that the directory does not show. */
  hidden?: string[];
}
