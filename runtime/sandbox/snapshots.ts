/** The embedder's side of a snapshot: its host functions, and its memory. */
import { codedError } from '../core/errors.ts';
import type { FunctionTable, SavedFunction } from '../core/function-table.ts';
import { MB } from '../core/limits.ts';
import { functionsIn } from '../values/instances.ts';
import { countUnseen } from './garbage.ts';
import type { SavedSandbox } from './protocol.ts';
import { askWorkersToCollect } from './threads/pool.ts';
import type { SandboxOptions } from './types.ts';

export type Attachments = Pick<SandboxOptions, 'globals' | 'modules'>;

/** Where a host function was given: `globals` or `modules`, the name, then keys. */
export type Place = [path: string[], id: number];

/** What a `Snapshot` really is. */
export interface SnapshotData {
  saved: SavedSandbox;
  lastCall: number;
  lastFunctionId: number;
  places: Place[];
}

/** Kept beside a snapshot, not in it, so that it can be posted to another thread. */
const functionsOf = new WeakMap<SnapshotData, SavedFunction[]>();

const WORKERS_COLLECT_AFTER_BYTES = 32 * MB;
let droppedBytes = 0;

/** An image is in shared memory, which stays until every thread that has seen it has collected its own view. */
const dropped = new FinalizationRegistry((bytes: number) => {
  countUnseen(-bytes);
  droppedBytes += bytes;
  if (droppedBytes < WORKERS_COLLECT_AFTER_BYTES) return;
  droppedBytes = 0;
  askWorkersToCollect();
});

/** Returns a promise to wait for, if so many snapshots have been made that some must be garbage. */
export function registerSnapshot(snapshot: SnapshotData, functions: SavedFunction[]): Promise<void> | undefined {
  functionsOf.set(snapshot, functions);
  dropped.register(snapshot, snapshot.saved.image.length);
  return countUnseen(snapshot.saved.image.length);
}

const isGiven = (attachments: Attachments, [kind, name]: string[]): boolean =>
  Object.hasOwn(attachments[kind as keyof Attachments] ?? {}, name as string);

const withdrawn = (path: string[]) => (): never => {
  const message = `This host function is not available. The \`${path[0]}\` that replaced it has no ${path.slice(1).join('.')}`;
  throw codedError(Error, 'ERR_MINIRT_UNKNOWN_FUNCTION', message);
};

/** Gives a new table the snapshot's functions. Those under a name that is given again are replaced, or withdrawn. */
export function inheritFunctions(table: FunctionTable, snapshot: SnapshotData, attachments: Attachments): void {
  if (!functionsOf.has(snapshot)) registerSnapshot(snapshot, []);
  table.restore(snapshot.lastFunctionId, functionsOf.get(snapshot) as SavedFunction[]);
  const replaced = snapshot.places.filter(([path]) => isGiven(attachments, path));
  if (replaced.length === 0) return;
  const given = new Map(functionsIn(attachments).map((found) => [JSON.stringify(found.path), found]));
  for (const [path, id] of replaced) {
    const { callable = withdrawn(path), holder } = given.get(JSON.stringify(path)) ?? {};
    table.replace(id, callable, holder);
  }
}

/** The places of the functions that the guest holds, those from the snapshot that it started from included. */
export function placesOf(table: FunctionTable, attachments: Attachments, inherited: Place[]): Place[] {
  const own = functionsIn(attachments).map(({ path, callable, holder }) => [path, table.find(callable, holder)]);
  const places = [...inherited, ...(own.filter(([, id]) => id !== undefined) as Place[])];
  return [...new Map(places.map((place) => [JSON.stringify(place), place])).values()];
}
