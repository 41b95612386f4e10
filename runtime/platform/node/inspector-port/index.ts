/** Both ends of the inspector's port: the guest's, and a thread that has the sockets. */
import {
  MessageChannel,
  type MessagePort,
  parentPort,
  receiveMessageOnPort,
  Worker,
  workerData,
} from 'node:worker_threads';
import type { Mail, OpenInspectorPort, PortOptions } from '../../inspector-port.ts';
import { serve } from './server.ts';

interface Job {
  inspectorOptions: PortOptions;
  mailbox: MessagePort;
  /** How many messages have been posted to the guest's end. */
  posted: Int32Array;
}

const START_MS = 60_000;
const CLOSE_MS = 2000;
/** In place of a client's number: the last message of the thread. */
const CLOSED = -1;

export const openInspectorPort: OpenInspectorPort = (inspectorOptions, onMail) => {
  const { port1: mailbox, port2 } = new MessageChannel();
  const posted = new Int32Array(new SharedArrayBuffer(4));
  const job: Job = { inspectorOptions, mailbox: port2, posted };
  const worker = new Worker(__filename, {
    workerData: job,
    transferList: [port2],
    execArgv: [],
    env: {},
    stdout: true,
    stderr: true,
  });
  worker.on('message', onMail).unref();
  let taken = 0;
  const receive = (waitMs: number) => {
    if (Atomics.wait(posted, 0, taken, waitMs) === 'timed-out') return undefined;
    taken++;
    return receiveMessageOnPort(mailbox)?.message;
  };
  const { url, failure } = receive(START_MS) ?? { failure: 'ETIMEDOUT' };
  return {
    url,
    failure,
    get hasMail() {
      return Atomics.load(posted, 0) !== taken;
    },
    receive,
    send: (client, text) => worker.postMessage([client, text]),
    close() {
      // The process may be about to end, and clients should have all that they were sent.
      worker.postMessage([CLOSED]);
      for (let mail = url; mail !== undefined && mail[0] !== CLOSED; ) mail = receive(CLOSE_MS);
      worker.terminate();
    },
  };
};

function runThread({ inspectorOptions, mailbox, posted }: Job): void {
  const post = (message: Mail | object) => {
    mailbox.postMessage(message);
    Atomics.add(posted, 0, 1);
    Atomics.notify(posted, 0);
    parentPort?.postMessage(undefined);
  };
  const server = serve(inspectorOptions, post, post);
  parentPort?.on('message', ([client, text]) =>
    client === CLOSED ? server.close().then(() => post([CLOSED, false])) : server.send(client, text),
  );
}

if (workerData?.inspectorOptions !== undefined) runThread(workerData);
