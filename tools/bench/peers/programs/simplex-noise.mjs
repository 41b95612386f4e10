// Fills a typed array with three-dimensional noise.
import { createNoise3D } from 'simplex-noise';
import { seeded } from './inputs/records.mjs';

const SIDE = 400;
const noise = createNoise3D(seeded());

export default () => {
  const pixels = new Uint8Array(SIDE * SIDE);
  for (let y = 0; y < SIDE; y++) {
    for (let x = 0; x < SIDE; x++) pixels[y * SIDE + x] = 128 + 127 * noise(x / 32, y / 32, (x + y) / 256);
  }
  return pixels;
};
