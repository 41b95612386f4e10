import { Library } from '../../code/library.ts';
import { readAsset } from './assets.ts';

/** `lib`, and the heap as it is after `node.js`. */
export const openLibrary = (_engine: WebAssembly.Module): { library: Library; image: Uint8Array } => ({
  library: new Library(readAsset),
  image: readAsset('image.bin'),
});
