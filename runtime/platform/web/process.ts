import { needsMachine } from './machine.ts';

export const hostProcess = needsMachine("The host's process");
export const setId = needsMachine('Changing user or group');
export const replaceProcess = needsMachine('process.execve');
export const sendSignal = needsMachine('process.kill');
export const watchSignal = needsMachine('A signal');
export const parentChannel = needsMachine('process.send');
