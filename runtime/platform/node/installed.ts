import { codedError } from '../../core/errors.ts';

/** Loads one of minirt's own files. Node's error would name host paths, and this one may reach a guest. */
export function loadInstalled<T>(file: string, load: () => T): T {
  try {
    return load();
  } catch (cause) {
    const reason = (cause as { code?: string }).code ?? (cause as Error).name;
    const message = `This copy of minirt cannot load its file ${file} (${reason})`;
    throw Object.assign(codedError(Error, 'ERR_INVALID_STATE', message), { cause });
  }
}
