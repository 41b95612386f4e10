import { needsMachine } from './machine.ts';

export const hostProcess = needsMachine("The host's process");
export const setId = needsMachine('Changing user or group');
export const replaceProcess = needsMachine('process.execve');
export const sendSignal = needsMachine('process.kill');
export const watchSignal = needsMachine('A signal');
export const parentChannel = needsMachine('process.send');
export const processName = needsMachine('A lock on a real file');
export const hasProcessEnded = (_name: string): boolean => false;
