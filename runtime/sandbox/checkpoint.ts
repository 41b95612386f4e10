/** A copy of a guest between two turns, from which a new one can go on in its place. */
import { occupyThread } from '../core/budget.ts';
import { asHalt } from '../core/errors.ts';
import type { Resource } from '../core/resources.ts';
import type { Guest, SavedGuest } from '../guest/guest.ts';
import { Descriptor, type SavedDescriptor } from '../vfs/descriptor.ts';
import { FileLock, type SavedLock } from '../vfs/file-lock.ts';

/** What can be opened again. */
type SavedResource = { file: SavedDescriptor } | { lock: SavedLock };

/** The part that takes time by the size of the guest, as plain data. */
export interface Checkpoint extends Pick<SavedGuest, 'image' | 'files'> {
  resources: [id: number, SavedResource][];
}

function savedFormOf(resource: Resource): SavedResource | undefined {
  if (resource instanceof FileLock) return { lock: resource.save() };
  const file = resource instanceof Descriptor ? resource.save() : undefined;
  return file && { file };
}

/** It writes over the image of `old`, since new memory takes several times as long to fill. */
export function takeCheckpoint(guest: Guest, old: Checkpoint | undefined): Checkpoint {
  const resources: Checkpoint['resources'] = [];
  for (const [id, resource] of guest.resources.entries) {
    const copy = savedFormOf(resource);
    if (copy !== undefined) resources.push([id, copy]);
  }
  const room = (size: number) => {
    const buffer = old?.image.buffer;
    // Memory that is never written costs nothing, and saves the next few from starting afresh.
    return buffer !== undefined && buffer.byteLength >= size ? buffer : new ArrayBuffer(Math.min(size * 2, 2 ** 31));
  };
  return occupyThread(() => ({ image: guest.engine.save(room), files: guest.fs.save(old?.files), resources }));
}

/** In the first turn of a guest that was made from the checkpoint. */
export function reopenResources({ fs, resources }: Guest, saved: Checkpoint['resources']): void {
  for (const [id, resource] of saved) {
    try {
      if ('file' in resource) resources.addHandle(() => fs.reopen(id, resource.file), id);
      else resources.addHandle(() => FileLock.reopen(fs, resource.lock), id);
    } catch (error) {
      // A real file has lost its name, so the number stays closed, and using it gives `EBADF`.
      if (asHalt(error)) throw error;
    }
  }
}
