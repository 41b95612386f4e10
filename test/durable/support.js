import { resume } from '../../dist/index.js';

/** Answers the first call that a result waits for. */
export const answer = ({ state, paused }, value, options) =>
  resume(state, { ...options, answers: { [paused[0].id]: value } });
