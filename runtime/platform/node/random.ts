import { builtin } from './builtin.ts';

export function randomFill(bytes: Uint8Array): void {
  builtin('crypto').randomFillSync(bytes);
}

export const randomUUID = (): string => builtin('crypto').randomUUID();
