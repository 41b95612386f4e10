/**
 * A journal does not hold mounted files, only enough to notice that one has changed. It knows each by its guest path,
 * and not by the system calls that found it. Times and inode numbers differ between two copies of a folder, so those
 * that the guest has looked at are recorded.
 */
import { type Backend, type CheckedPath, Kind, kindOfMode, type OpenFile, type Stat } from '../../files/backend.ts';
import { childOf } from '../../files/paths.ts';
import type { Guest } from '../../guest/guest.ts';
import { digestOf } from './bytes.ts';
import { diverged } from './errors.ts';
import type { Journal } from './journal.ts';
import { load, store } from './values.ts';

const INCIDENTAL = ['nlink', 'blksize', 'ino', 'size', 'blocks', 'atime', 'mtime', 'ctime', 'birthtime'] as const;
const SLICE_BYTES = 1 << 20;

function* contentsOf(file: OpenFile, size: number, guest: Guest): Generator<Uint8Array> {
  const slice = new Uint8Array(Math.min(size + 1, SLICE_BYTES));
  for (let position = 0, count = -1; count !== 0; position += count) {
    guest.checkTime();
    count = file.read(slice, position);
    yield slice.subarray(0, count);
  }
}

/** Has the back end of the mount at `point` tell the journal what it finds. */
export function witnessMount(guest: Guest, journal: Journal, backend: Backend, point: string, root: string): void {
  const [kindOf, stat, open, list, readlink] = [
    backend.kindOf.bind(backend),
    backend.stat.bind(backend),
    backend.open.bind(backend),
    backend.list.bind(backend),
    backend.readlink.bind(backend),
  ];
  const nameOf = ({ inner }: CheckedPath) =>
    inner === root ? point : childOf(point, inner.slice(root.length).replace(/^\//, ''));
  /** So that a large file which is opened again and again is read through only once. */
  let latest: { version: string; digest: Uint8Array } | undefined;

  function confirm(topic: string, name: string, answer: Uint8Array): void {
    if (!journal.confirm(`${topic} ${name}`, answer))
      guest.halt(diverged(`${name}, in a mount, has changed since the guest looked at it`));
  }

  const confirmKind = (name: string, kind: number | undefined) => confirm('kind', name, store((kind ?? 0) >> 12));

  function witnessed(name: string, found: Stat): Stat {
    const isFile = kindOfMode(found.mode) === Kind.file;
    const seen = { ...found };
    let recalled: unknown[] | undefined;
    const recall = () => {
      if (isFile) confirm('size', name, store(Number(found.size)));
      const topic = typeof found.mode === 'bigint' ? 'bigint stat' : 'stat';
      return load<unknown[]>(journal.recall(`${topic} ${name}`, () => store(INCIDENTAL.map((field) => found[field]))));
    };
    for (const [index, field] of INCIDENTAL.entries()) {
      // Whoever reads a file asks for its size, which its digest vouches for.
      if (isFile && field === 'size') continue;
      const get = () => {
        recalled ??= recall();
        return recalled[index];
      };
      Object.defineProperty(seen, field, { get });
    }
    return seen;
  }

  backend.kindOf = (path) => {
    const kind = kindOf(path);
    confirmKind(nameOf(path), kind);
    return kind;
  };
  backend.stat = (path, bigint) => {
    const found = stat(path, bigint);
    confirmKind(nameOf(path), found && kindOfMode(found.mode));
    return found && witnessed(nameOf(path), found);
  };
  backend.list = (path) => {
    const entries = list(path);
    confirm('names', nameOf(path), digestOf(entries.map(({ name }) => `${name}/`).sort()));
    return entries;
  };
  backend.readlink = (path) => {
    const target = readlink(path);
    // An absolute one is a path of the host's. What it leads to is checked in its turn.
    if (!/^(\/|\w:)/.test(target)) confirm('link', nameOf(path), digestOf([target]));
    return target;
  };
  backend.open = (path, flags, mode) => {
    const name = nameOf(path);
    const file = open(path, flags, mode);
    const fstat = file.stat.bind(file);
    file.stat = (bigint) => witnessed(name, fstat(bigint));
    try {
      const { mode: found, ino, size, ctime } = fstat(true);
      if (kindOfMode(found) !== Kind.file) return file;
      const version = `${ino} ${size} ${ctime}`;
      if (size < SLICE_BYTES || latest?.version !== version)
        latest = { version, digest: digestOf(contentsOf(file, Number(size), guest)) };
      confirm('contents', name, latest.digest);
      return file;
    } catch (error) {
      file.close();
      throw error;
    }
  };
}
