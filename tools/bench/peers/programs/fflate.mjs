// Compresses a script and expands it again.
import { deflateSync, inflateSync } from 'fflate';
import source from '../node_modules/acorn/dist/acorn.mjs' with { type: 'text' };

const bytes = Uint8Array.from(source, (character) => character.charCodeAt(0));

export default () => {
  const packed = deflateSync(bytes);
  return [packed, inflateSync(packed).length];
};
