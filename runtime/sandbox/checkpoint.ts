/** A copy of a guest between two turns, from which a new one can go on in its place. */
import { StreamResource } from '../../builtins/streams.ts';
import { occupyThread } from '../core/budget.ts';
import { asHalt } from '../core/errors.ts';
import type { Resource } from '../core/resources.ts';
import type { Guest, SavedGuest } from '../guest/guest.ts';
import { Descriptor, type SavedDescriptor } from '../vfs/descriptor.ts';
import { FileLock, type SavedLock } from '../vfs/file-lock.ts';

/** Files can be opened again. A stream cannot, but its owner can hear that it has ended. */
type SavedResource = { file: SavedDescriptor } | { lock: SavedLock } | { stream: true };

/** The part that takes time by the size of the guest, as plain data. */
export interface Checkpoint extends Pick<SavedGuest, 'image' | 'files'> {
  resources: [id: number, SavedResource][];
}

function saved(resource: Resource): SavedResource | undefined {
  if (resource instanceof StreamResource) return { stream: true };
  if (resource instanceof FileLock) return { lock: resource.save() };
  const file = resource instanceof Descriptor ? resource.save() : undefined;
  return file && { file };
}

/** It writes over the image of `old`, since new memory takes several times as long to fill. */
export function takeCheckpoint(guest: Guest, old: Checkpoint | undefined): Checkpoint {
  const resources: Checkpoint['resources'] = [];
  for (const [id, resource] of guest.resources.entries) {
    const copy = saved(resource);
    if (copy !== undefined) resources.push([id, copy]);
  }
  const room = (size: number) => {
    const buffer = old?.image.buffer;
    // Memory that is never written costs nothing, and saves the next few from starting afresh.
    return buffer !== undefined && buffer.byteLength >= size ? buffer : new ArrayBuffer(Math.min(size * 2, 2 ** 31));
  };
  return occupyThread(() => ({ image: guest.engine.save(room), files: guest.fs.save(), resources }));
}

/** In the first turn of a guest that was made from the checkpoint. Gives the numbers of the streams that are gone. */
export function reopenResources({ fs, resources }: Guest, checkpoint: Pick<Checkpoint, 'resources'>): number[] {
  const streams = [];
  for (const [id, resource] of checkpoint.resources) {
    try {
      if ('file' in resource) resources.addHandle(() => fs.reopen(resource.file), id);
      else if ('lock' in resource) resources.addHandle(() => FileLock.reopen(fs, resource.lock), id);
      else streams.push(id);
    } catch (error) {
      // The file has lost its name, so the number stays closed, and using it gives `EBADF`.
      if (asHalt(error)) throw error;
    }
  }
  return streams;
}
