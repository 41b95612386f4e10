export interface CpuUsage {
  user: number;
  system: number;
}

export interface Identity {
  uid: number;
  euid: number;
  gid: number;
  egid: number;
  groups: number[];
}

/** The process that a guest takes itself to be: the host's own, or one that exists only for that guest. */
export interface SystemProcess {
  readonly pid: number;
  readonly ppid: number;
  readonly platform: string;
  readonly arch: string;
  /** Of the libraries that do the host's share of the work. */
  readonly versions: Record<string, string>;
  identity(): Identity;
  /** Returns the mask from before the call. */
  umask(mask: number | undefined): number;
  setTitle(title: string): void;
  /** In microseconds. */
  cpuUsage(): CpuUsage;
  /** In bytes. `constrained` is 0 if there is no limit. */
  memory(): { rss: number; available: number; constrained: number };
  /** The counters of `process.resourceUsage` that the system keeps. */
  resourceUsage(): Record<string, number>;
  /** What native packages choose their binary by. The versions are there only if the C library is glibc. */
  libraries(): { glibcVersionRuntime?: string; glibcVersionCompiler?: string; sharedObjects: string[] };
  abort(): void;
}
