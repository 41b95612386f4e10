/** A visitor's work as plain data, which the browser keeps and a link carries. */
import { checkIsFree, Refusal, tidyName } from './names.ts';

export const USUAL_LIMITS = { timeMs: 5000, memoryMb: 64, outputMb: 4 };
export type PageLimits = typeof USUAL_LIMITS;

export interface Project {
  /** The first one is run. */
  files: [name: string, text: string][];
  limits: PageLimits;
}

const VERSION = 1;
export const MOST_FILES = 100;

export const toText = ({ files, limits }: Project): string => JSON.stringify({ version: VERSION, files, limits });

/** The text may be anybody's. */
export function fromText(text: string): Project {
  const { version, files, limits } = JSON.parse(text);
  if (version > VERSION) throw new Refusal('It was made by a later version of this page.');
  if (version !== VERSION || !(files.length >= 1 && files.length <= MOST_FILES)) throw new TypeError('Not a project');
  const project: Project = { files: [], limits: { ...USUAL_LIMITS } };
  for (const [given, content] of files) {
    if (typeof content !== 'string') throw new TypeError('Not a file');
    const name = tidyName(given);
    checkIsFree(
      name,
      project.files.map(([other]) => other),
    );
    project.files.push([name, content]);
  }
  for (const limit of Object.keys(USUAL_LIMITS) as (keyof PageLimits)[])
    if (Number.isFinite(limits[limit])) project.limits[limit] = limits[limit];
  return project;
}
