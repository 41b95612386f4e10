import { t } from '../runtime/core/codecs.ts';
import { op } from './env.ts';

export const interrupt = {
  /**
   * Until the resource is closed, SIGINT stops what `runInterruptibly` is running and is an event of the resource.
   * Zero if this guest hears no signals.
   */
  watch: op.acts([], t.uint32, (env) => {
    const { ctrlC } = env;
    return ctrlC === undefined ? 0 : env.resources.addHandle((id) => ({ close: ctrlC.watch(() => env.emit(id)) }));
  }),
};
