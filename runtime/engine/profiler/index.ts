export { Sampler } from './sampler.ts';
