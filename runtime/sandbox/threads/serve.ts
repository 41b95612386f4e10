import { connectToParent, guestStackBytes } from '#platform/threads';
import { Engines } from '../../guest/engines.ts';
import { collectGarbage } from '../garbage.ts';
import type { SavedSandbox } from '../protocol.ts';
import { Mailbox } from './mailbox.ts';
import { Neighbours } from './neighbours.ts';
import type { ToWorker } from './protocol.ts';
import { type WorkerContext, WorkerSession } from './worker-session.ts';
import { WorkerState } from './worker-state.ts';

/** Makes this thread a worker of the pool. */
export function serveParent(): void {
  let context: WorkerContext;
  let lastSnapshot: SavedSandbox | undefined;

  function start([, id, ticket, given, usesLastSnapshot]: Extract<ToWorker, [type: 'start', ...unknown[]]>): void {
    if (usesLastSnapshot) given.config.saved = lastSnapshot;
    else lastSnapshot = given.config.saved ?? lastSnapshot;
    if (context.state?.claim(ticket, id) === false) return;
    const movedBytes = given.moved && (given.moved.guest?.image.length ?? 0);
    context.neighbours.add(new WorkerSession(context, id, ticket, given), given.messages, movedBytes);
  }

  function init([, module, stateBuffer, mailboxBuffer]: Extract<ToWorker, [type: 'init', ...unknown[]]>): void {
    const state = stateBuffer && new WorkerState(stateBuffer);
    const mailbox = mailboxBuffer && new Mailbox(mailboxBuffer);
    const engines = new Engines(module, guestStackBytes());
    context = { engines, neighbours: new Neighbours(state, readMessages), state, mailbox, post };
  }

  const { post, readMessages } = connectToParent((message: ToWorker) => {
    if (message[0] === 'message') context.neighbours.deliver(message[1], message[2]);
    else if (message[0] === 'start') start(message);
    else if (message[0] === 'mayLeave') context.neighbours.onMayLeave(message[1], message[2]);
    else if (message[0] === 'collect') {
      lastSnapshot = undefined;
      // The embedder's thread sets the pace, and a worker that rested as well would fall behind it.
      collectGarbage(0);
    } else {
      if (message[0] === 'init') init(message);
      post([0, [], false, 0, 0]);
    }
  });
}
