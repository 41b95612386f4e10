export const STREAMS = ['stdout', 'stderr'] as const;
export type Stream = (typeof STREAMS)[number];

/** Output with one character for each byte, so that it can be searched and split even if it is not text. */
export type Bytes = string;

export const bytesOf = (text: string): Bytes => Buffer.from(text).toString('latin1');
export const textOf = (bytes: Bytes): string => Buffer.from(bytes, 'latin1').toString();

/** Each with its line feed, which only the last may lack. */
export const linesOf = (bytes: Bytes): Bytes[] => bytes.match(/[^\n]*\n|[^\n]+/g) ?? [];

export const TIMED_OUT = 'timeout';

/** What one run of a script did. */
export interface Outcome extends Record<Stream, Bytes> {
  /** An exit code, the name of a signal, or `TIMED_OUT`. */
  ending: string;
  /** The id of the process, then of its parent. */
  pids: string[];
  executable: string;
}

/** A reason why a comparison could not be made, in words for the user. */
export class CompareError extends Error {}
