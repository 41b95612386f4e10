import type { CallFrame } from '../../core/cpu-profile.ts';

export type Description = Omit<CallFrame, 'scriptId'>;

export const withoutSource = (functionName: string): Description => ({
  functionName,
  url: '',
  lineNumber: -1,
  columnNumber: -1,
});
