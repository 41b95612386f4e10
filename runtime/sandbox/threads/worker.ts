/** The entry of a worker thread. */
import { serveParent } from './serve.ts';

serveParent();
