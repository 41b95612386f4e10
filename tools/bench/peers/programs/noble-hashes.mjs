// Two hashes of 256 KB.
import { blake2s } from '@noble/hashes/blake2.js';
import { sha256 } from '@noble/hashes/sha2.js';

const bytes = Uint8Array.from({ length: 256 * 1024 }, (_, index) => index * 31);

export default () => [sha256(bytes), blake2s(bytes)];
