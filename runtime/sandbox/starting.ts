/** How a session's configuration becomes a guest. */
import { codedError } from '../core/errors.ts';
import { type Tracer, traced } from '../core/trace.ts';
import type { Engine } from '../engine/engine.ts';
import type { Engines } from '../guest/engines.ts';
import type { Guest, GuestOptions, MovingGuest } from '../guest/guest.ts';
import { Warming } from '../guest/warming.ts';
import type { SavedFiles } from '../vfs/config.ts';
import { DEFAULT_CONFIG } from './defaults.ts';
import type { Config, Crossing } from './protocol.ts';

/** The snapshot, if this guest shares compiled code with the others that start from it. */
function warmableOf({ saved, launch, limits }: Config): Config['saved'] {
  const compilesAsUsual = !launch.flags.jitless && launch.flags['jit-stress'] === undefined;
  return saved && compilesAsUsual && Warming.suits(saved, limits.memoryMb) ? saved : undefined;
}

export function takeEngine(engines: Engines, config: Config, moved: MovingGuest | undefined, tracer?: Tracer): Engine {
  const { saved } = config;
  if (saved !== undefined && saved.buildId !== engines.buildId)
    throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', 'The "snapshot" option comes from another build of minirt');
  const warmable = moved === undefined ? warmableOf(config) : undefined;
  return traced(tracer, 'boot', 'restore the heap image', () =>
    warmable ? engines.warming.restore(warmable) : engines.restore(moved ?? saved),
  );
}

export function returnEngine(engines: Engines, config: Config, engine: Engine): void {
  const warmable = warmableOf(config);
  if (warmable) engines.warming.release(engine, warmable);
  else engines.release(engine, config.saved);
}

/** `leftovers` are the files of an earlier process of the same sandbox. */
export function fileSystemOf(
  { files, mounts, saved }: Config,
  moved: MovingGuest | undefined,
  leftovers: SavedFiles | undefined,
): GuestOptions['fileSystem'] {
  return {
    kind: 'sandbox',
    files,
    mounts,
    saved: moved?.files ?? leftovers ?? saved?.files,
    written: leftovers?.written,
    isResumed: moved !== undefined,
  };
}

/** The first turn of a new process. It uses up the configuration's `files`. */
export function startProcess(guest: Guest, config: Config, attachments: Crossing): void {
  const { files, mounts, saved } = config;
  config.files = DEFAULT_CONFIG.files;
  if (guest.budget.availableBytes < 0) guest.budget.exceed('memoryMb');
  // The file system is made on first use, but a wrong mount or too many files should fail now.
  if (Object.keys(files).length + Object.keys(mounts).length > 0) guest.fs.cwd();
  // The fresh image is a sandbox that has started already.
  if (saved === undefined && guest.tracer === undefined) guest.seedRandom();
  else traced(guest.tracer, 'boot', 'apply this start', () => guest.start('embedded'));
  if (attachments !== undefined) guest.send(['attach', attachments]);
}
