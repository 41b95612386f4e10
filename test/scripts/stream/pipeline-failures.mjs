import { PassThrough, Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';

const report = (error) => console.log(error.name, error.code, error.cause);
const idle = () => new Readable({ read() {} });
const slowToClose = () => new Writable({ write() {}, destroy: (error, done) => setImmediate(done, error) });

const stages = [idle(), new PassThrough(), slowToClose()];
const failing = pipeline(stages);
stages[0].destroy(new RangeError('broken'));
await failing.catch(report);
console.log(stages.map((stage) => stage.closed));

await pipeline(idle(), slowToClose(), { signal: AbortSignal.abort('why') }).catch(report);
await pipeline(idle(), slowToClose().destroy()).catch(report);
await pipeline(Readable.from([{}]), new PassThrough()).catch(report);

const source = idle();
setImmediate(() => source.destroy());
await pipeline(source, slowToClose()).catch(report);
