// Waits for files to change. It watches their folders, since many editors save by putting a new file in the old one's place.

const fs = require('fs');
const { basename, dirname, join } = require('path');
const { clearTimeout, setTimeout } = require('timers');

/** One save is often several changes. */
const SETTLING_MS = 200;
const MODULE = /\.([cm]?[jt]s|json)$/;

class Changes {
  /** Whether any module that appears beside a watched file counts as a change. */
  wantsNewModules = false;
  /** @type {Map<string, { close(): void }>} */
  #watchers = new Map();
  /** The spellings of each, by its path in lower case, since a disk may not mind case. @type {Map<string, Set<string>>} */
  #files = new Map();
  /** @type {Set<string>} */
  #changed = new Set();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #settling;
  /** @type {(() => void) | undefined} */
  #wake;

  /** @param {string} path */
  #note(path) {
    this.#changed.add(path);
    // Not put off by later changes, or a file that is written all the time would hide the rest.
    this.#settling ??= setTimeout(() => {
      this.#settling = undefined;
      this.#wake?.();
    }, SETTLING_MS);
  }

  /** @param {string} path absolute */
  addFile(path) {
    const folder = dirname(path);
    const key = path.toLowerCase();
    this.#files.set(key, (this.#files.get(key) ?? new Set()).add(path));
    if (this.#watchers.has(folder)) return;
    /** @param {string} kind @param {string | null} name */
    const onChange = (kind, name) => {
      const changed = join(folder, name ?? '');
      const isNew = this.wantsNewModules && kind === 'rename' && MODULE.test(changed);
      for (const file of this.#files.get(changed.toLowerCase()) ?? (isNew ? [changed] : [])) this.#note(file);
      // The folder itself has gone, and one made in its place needs a watcher of its own.
      if (name === basename(folder) && !fs.existsSync(folder)) this.#forget(folder);
    };
    try {
      this.#watchers.set(
        folder,
        fs.watch(folder, onChange).on('error', () => this.#forget(folder)),
      );
    } catch (error) {
      if (Object(error).code !== 'ENOENT') throw error;
    }
  }

  /** @param {string} folder */
  #forget(folder) {
    this.#watchers.get(folder)?.close();
    this.#watchers.delete(folder);
  }

  /** A file, or a folder with all that is in it. @param {string} path absolute */
  addTree(path) {
    if (!fs.statSync(path).isDirectory()) this.addFile(path);
    else
      this.#watchers.set(
        `${path}\0`,
        fs.watch(path, { recursive: true }, () => this.#note(path)),
      );
  }

  /** What has changed since the last call. Empty once it is closed. */
  async next() {
    if (this.#changed.size === 0 || this.#settling !== undefined)
      await new Promise((resolve) => {
        this.#wake = () => resolve(undefined);
      });
    const changed = this.#changed;
    this.#changed = new Set();
    return changed;
  }

  close() {
    for (const watcher of this.#watchers.values()) watcher.close();
    clearTimeout(this.#settling);
    this.#changed.clear();
    this.#wake?.();
  }
}

module.exports = { Changes };
