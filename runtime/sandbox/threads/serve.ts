import { connectToParent, guestStackBytes } from '#platform/threads';
import { Engines } from '../../guest/engines.ts';
import { collectGarbage } from '../garbage.ts';
import { Mailbox } from './mailbox.ts';
import { Neighbours } from './neighbours.ts';
import type { ToWorker } from './protocol.ts';
import { type WorkerContext, WorkerSession } from './worker-session.ts';
import { WorkerState } from './worker-state.ts';

/** Makes this thread a worker of the pool. */
export function serveParent(): void {
  let context: WorkerContext;

  const { post, readMessages } = connectToParent((message: ToWorker) => {
    if (message[0] === 'message') context.neighbours.deliver(message[1], message[2]);
    else if (message[0] === 'start') {
      const [, id, ticket, start] = message;
      if (context.state?.claim(ticket, id) === false) return;
      const movedBytes = start.moved && (start.moved.guest?.image.length ?? 0);
      context.neighbours.add(new WorkerSession(context, id, ticket, start), start.messages, movedBytes);
    } else if (message[0] === 'mayLeave') context.neighbours.onMayLeave(message[1], message[2]);
    else if (message[0] === 'collect') collectGarbage();
    else {
      if (message[0] === 'init') {
        const state = message[2] && new WorkerState(message[2]);
        const mailbox = message[3] && new Mailbox(message[3]);
        const engines = new Engines(message[1], guestStackBytes());
        context = { engines, neighbours: new Neighbours(state, readMessages), state, mailbox, post };
      }
      post([0, [], false, 0, 0]);
    }
  });
}
