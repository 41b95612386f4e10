import { asHalt } from '../core/errors.ts';
import type { Resource } from '../core/resources.ts';
import { Kind, type Watcher, type WatchListener } from '../files/backend.ts';
import { call, codeOf } from '../files/errors.ts';
import { childOf, isWithin, lastName } from '../files/paths.ts';
import type { FileSystem } from './file-system.ts';

export interface WatchEvents {
  /** `name` starts at the watched directory. */
  change: WatchListener;
  error(error: unknown): void;
  /** Runs what a back end's callback has to do. */
  guard(work: () => void): void;
}

/** Watches a file or a directory, and if recursive each directory that is or comes to be below it. Each takes a handle. */
export class TreeWatcher implements Resource {
  readonly #fs: FileSystem;
  readonly #root: string;
  readonly #isRecursive: boolean;
  readonly #events: WatchEvents;
  /** By path from the root, which is ''. */
  readonly #watchers = new Map<string, Watcher>();
  #keepsHostAlive = true;

  constructor(fs: FileSystem, path: string, isRecursive: boolean, events: WatchEvents) {
    this.#fs = fs;
    this.#root = fs.realpath(path, 'watch');
    const change: WatchListener = (event, name) => events.change(event, name.replaceAll('/', fs.separator));
    this.#events = { ...events, change };
    const isDirectory = fs.kindOf(path) === Kind.directory;
    this.#isRecursive = isRecursive && isDirectory;
    // The name of a mounted file or folder on the host is not the guest's to know.
    const ownName = lastName(fs.check(path, 'read', true).inner);
    const givenName = lastName(path.replaceAll(fs.separator, '/'));
    const isItself = (name: string) =>
      !isDirectory || (name === ownName && !fs.kindOf(childOf(this.#root, name), false));
    const onChange: WatchListener = (event, name) =>
      events.guard(() => (isItself(name) ? events.change(event, givenName) : this.#onChange(event, name)));
    this.#watchers.set('', fs.watch(path, onChange));
    try {
      if (this.#isRecursive) call('watch', path, () => this.#addBelow('', false));
    } catch (error) {
      this.close();
      throw error;
    }
  }

  #add(directory: string): void {
    const path = childOf(this.#root, directory);
    const { resources } = this.#fs.owner;
    resources.takeHandle();
    try {
      const watcher = this.#fs.watch(path, (event, name) =>
        this.#events.guard(() => {
          // What happens to the directory itself is reported by the one above it.
          if (name !== lastName(path) || this.#fs.kindOf(childOf(path, name), false) !== undefined)
            this.#onChange(event, `${directory}/${name}`);
        }),
      );
      watcher.keepHostAlive(this.#keepsHostAlive);
      this.#watchers.set(directory, watcher);
    } catch (error) {
      resources.returnHandle();
      throw error;
    }
  }

  /** A new directory may have had entries before its watcher began, and `report` tells of them. */
  #addBelow(top: string, report: boolean): void {
    const directories = [top];
    for (const directory of directories) {
      this.#fs.owner.budget.checkTime();
      try {
        if (directory !== '') this.#add(directory);
        for (const { name, kind } of this.#fs.list(childOf(this.#root, directory))) {
          const child = directory === '' ? name : `${directory}/${name}`;
          if (report) this.#events.change('rename', child);
          if (kind === Kind.directory) directories.push(child);
        }
      } catch (error) {
        if (codeOf(error) !== 'ENOENT') throw error;
      }
    }
  }

  #onChange(event: 'rename' | 'change', name: string): void {
    this.#events.change(event, name);
    if (!this.#isRecursive || event === 'change' || name === '') return;
    if (this.#watchers.has(name))
      for (const directory of this.#watchers.keys()) if (isWithin(name, directory)) this.#remove(directory);
    try {
      if (this.#fs.kindOf(childOf(this.#root, name), false) === Kind.directory)
        call('watch', childOf(this.#root, name), () => this.#addBelow(name, true));
    } catch (error) {
      if (asHalt(error)) throw error;
      this.#events.error(error);
    }
  }

  #remove(directory: string): void {
    this.#watchers.get(directory)?.close();
    this.#watchers.delete(directory);
    if (directory !== '') this.#fs.owner.resources.returnHandle();
  }

  keepHostAlive(keep: boolean): void {
    this.#keepsHostAlive = keep;
    for (const watcher of this.#watchers.values()) watcher.keepHostAlive(keep);
  }

  close(): void {
    for (const directory of this.#watchers.keys()) this.#remove(directory);
  }
}
