export const steadyTime = (): number => performance.now();
