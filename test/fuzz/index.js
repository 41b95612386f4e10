// npm run fuzz -- [--cases N] [--seed N] [--episode N]. With `--episode`, that one runs alone and prints each case.
import { parseArgs } from 'node:util';
import { fuzz } from './supervisor.js';

const number = (fallback) => ({ type: 'string', ...(fallback && { default: fallback }) });
const { values } = parseArgs({ options: { cases: number('1000000'), seed: number('1'), episode: number() } });
const [cases, seed, only] = [values.cases, values.seed, values.episode].map((text) => text && Number(text));
const report = await fuzz({ cases, seed, only, log: console.log });

const names = (keep) => Object.keys(report.ops).filter((name) => keep(report.ops[name]));
console.log(`Node ${process.version}, seed ${seed}: ${report.episodes} episodes, cases by kind:`, report.cases);
console.log(`Peak memory ${report.peakMb} MB. How the guests ended:`, report.endings);
console.log(`${names(({ tried }) => tried > 0).length} of ${names(() => true).length} ops were tried.`);
console.log(`Those that never succeeded: ${names(({ succeeded }) => succeeded === 0).join(' ')}`);
console.log(`${report.findings.length} findings`);
process.exitCode = Number(report.findings.length > 0);
