/** The messages between the embedder's thread and a worker. The second field of most is the guest they concern. */
import type { Config, Method, Output, SavedGuest } from '../backend.ts';
import type { Packed } from './wire.ts';

/** Either side calls the other's functions by number. The embedder also calls the sandbox's methods by name. */
export type PeerMessage =
  | [type: 'call', guest: number, call: number, target: number | Method, args: Packed]
  | [type: 'settle', guest: number, call: number, succeeded: boolean, value: Packed, saved?: SavedGuest]
  | [type: 'release', guest: number, id: number, count: number];

export interface Offer {
  ticket: number;
  config: Config;
  attachments: Packed;
  wantsOutput: boolean;
  firstCall: PeerMessage;
}

export type ToWorker =
  | PeerMessage
  | [type: 'init', module: WebAssembly.Module, board?: SharedArrayBuffer, mailbox?: SharedArrayBuffer]
  /** Answered with the status of guest 0, as soon as no guest holds the thread. */
  | [type: 'ping']
  | [type: 'offer', guest: number, offer: Offer]
  | [type: 'stop', guest: number];

/** `status` comes along with each message, and says whether the guest's loop is alive or why the guest has ended. */
export type FromWorker = [
  message:
    | PeerMessage
    | [type: 'callAndWait', guest: number, call: number, target: number, args: Packed, round: number]
    | [type: 'nextPart', guest: number, round: number]
    | [type: 'output', guest: number, chunks: Output[]]
    | [type: 'status', guest: number],
  status: boolean | { code: string | undefined; message: string },
];
