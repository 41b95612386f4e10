/** The entry of a worker thread. */
import { connectToParent } from '#platform/threads';
import { GUEST_THREAD_STACK_BYTES } from '../../core/stack.ts';
import { ThreadResources } from '../thread-resources.ts';
import { Board } from './board.ts';
import { HostedSandbox, type WorkerContext } from './hosted.ts';
import { Mailbox } from './mailbox.ts';
import type { ToWorker } from './protocol.ts';

const sandboxes = new Map<number, HostedSandbox>();
let context: WorkerContext;

const post = connectToParent((message: ToWorker) => {
  if (message[0] === 'init') {
    context = {
      resources: new ThreadResources(message[1], GUEST_THREAD_STACK_BYTES),
      board: new Board(message[2]),
      mailbox: new Mailbox(message[3]),
      post,
      forget: (guest) => sandboxes.delete(guest),
    };
  } else if (message[0] === 'offer') {
    const [, guest, offer] = message;
    if (!context.board.claim(offer.ticket, guest)) return;
    const sandbox = new HostedSandbox(context, guest, offer);
    sandboxes.set(guest, sandbox);
    sandbox.receive(offer.firstCall);
  } else if (message[0] === 'stop') {
    sandboxes.get(message[1])?.stop();
  } else {
    sandboxes.get(message[1])?.receive(message);
  }
});
