// Fourier transforms of typed arrays, there and back.
import FFT from 'fft.js';

const SIZE = 4096;
const fft = new FFT(SIZE);

export default () => {
  const signal = Float64Array.from({ length: 2 * SIZE }, (_, index) => (index * index) % 101);
  const spectrum = new Float64Array(2 * SIZE);
  for (let round = 0; round < 50; round++) {
    fft.transform(spectrum, signal);
    fft.inverseTransform(signal, spectrum);
  }
  return [signal, spectrum].map((values) => Int32Array.from(values, Math.round));
};
