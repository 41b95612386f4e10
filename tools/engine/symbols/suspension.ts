import type { Symbols } from '../naming.ts';

export const symbols: Symbols = {
  async_func_resume: { parameters: 'ctx s' },
};
