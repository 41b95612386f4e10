/** Gives each of the jobs on its standard input one sitting, and prints them. */
import { json } from 'node:stream/consumers';
import * as minirt from '../../dist/index.js';
import { sit } from './programs.js';

const jobs = await json(process.stdin);
await Promise.all(jobs.map((job) => sit(minirt, job)));
console.log(JSON.stringify(jobs));
