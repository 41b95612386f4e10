/** Says why minirt's side differed, where that is known. */
import type { Refusal } from '../../core/trace.ts';
import type { Difference } from './differences.ts';
import { type Outcome, TIMED_OUT, textOf } from './outcome.ts';

const MOST_CAUSES = 5;
const MISSING_GLOBAL = /ReferenceError: '?([\w$]+)'? is not defined/;
const ENGINE_ERROR = /\b(?:Type|Syntax|Range|Reference)Error(?=: )/;

const DENIALS: Record<string, string> = {
  FileSystemRead: 'reading',
  FileSystemWrite: 'writing',
  Net: 'the network for',
  ChildProcess: 'starting',
  Addon: 'loading',
  Inspector: 'the inspector:',
  WorkerThreads: 'starting a worker',
  System: 'control of the process, which no flag grants, for',
};

function describeRefusal({ reason, resource }: Refusal): string[] {
  if (reason === 'Unsupported') return [resource];
  if (reason !== 'Env') return [`the sandbox denied ${DENIALS[reason]} ${resource}`.trimEnd()];
  if (resource === '*') return ['the sandbox hid the environment'];
  return Object.hasOwn(process.env, resource) ? [`the sandbox hid the variable ${resource}`] : [];
}

const missingGlobalIn = ({ stdout, stderr }: Outcome) => MISSING_GLOBAL.exec(stderr + stdout)?.[1];

function isRewordedError(difference: Difference): boolean {
  if (difference.in === 'exit') return false;
  const [node, minirt] = [difference.node, difference.minirt].map(
    (lines) => ENGINE_ERROR.exec(lines[difference.index] ?? '')?.[0],
  );
  return node !== undefined && node === minirt;
}

export function findCauses(differences: Difference[], node: Outcome, minirt: Outcome, refusals: Refusal[]): string[] {
  if (differences.length === 0) return [];
  const causes = refusals.flatMap(describeRefusal);
  const missing = missingGlobalIn(minirt);
  if (missing !== undefined && missing !== missingGlobalIn(node))
    causes.push(`minirt has no global ${textOf(missing)}`);
  if (minirt.ending === TIMED_OUT && node.ending !== TIMED_OUT) {
    causes.push('a hang, or heavy computation, which is slower on minirt: try a longer --timeout');
  }
  if (causes.length === 0 && differences.some(isRewordedError)) causes.push('the two word this error differently');
  return causes.slice(0, MOST_CAUSES);
}
