import { connectToParent, guestStackBytes } from '#platform/threads';
import { declareThreadOnlyRelays } from '../../core/copy-source.ts';
import { Engines } from '../../guest/engines.ts';
import { Board } from './board.ts';
import { HostedSandbox, type WorkerContext } from './hosted.ts';
import { Mailbox } from './mailbox.ts';
import type { ToWorker } from './protocol.ts';

/** Makes this thread a worker of the pool. */
export function serveParent(): void {
  declareThreadOnlyRelays();
  const sandboxes = new Map<number, HostedSandbox>();
  let context: WorkerContext;

  const post = connectToParent((message: ToWorker) => {
    if (message[0] === 'init') {
      context = {
        resources: new Engines(message[1], guestStackBytes()),
        board: message[2] && new Board(message[2]),
        mailbox: message[3] && new Mailbox(message[3]),
        post,
        forget: (guest) => sandboxes.delete(guest),
      };
    } else if (message[0] === 'offer') {
      const [, guest, offer] = message;
      if (context.board?.claim(offer.ticket, guest) === false) return;
      const sandbox = new HostedSandbox(context, guest, offer);
      sandboxes.set(guest, sandbox);
      sandbox.receive(offer.firstCall);
    } else if (message[0] === 'ping') {
      post([['status', 0], false]);
    } else if (message[0] === 'stop') {
      sandboxes.get(message[1])?.stop();
    } else {
      sandboxes.get(message[1])?.receive(message);
    }
  });
}
