import * as durable from '../sandbox/durable/session.ts';

/** To load it later, the bundler would have to put off every module that it stands on, and slow them all. */
export const loadDurable = (): typeof durable => durable;
