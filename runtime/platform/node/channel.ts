/** The channel for messages between a parent and a forked child. It is Node's own, so either end may be Node. */
import type { ChildProcess } from 'node:child_process';
import type { Socket as Datagrams } from 'node:dgram';
import type { Server, Socket } from 'node:net';
import { type ErrorData, errorData } from '../../core/errors.ts';
import { builtin } from './builtin.ts';

export type Serialization = 'json' | 'advanced';
export type PassedHandle = Socket | Server | Datagrams;
/** A handle, and whether the sender keeps it open. */
export type Enclosure = [handle: PassedHandle, keepOpen: boolean];
/** JSON, or bytes in V8's format. */
export type Message = string | Uint8Array;
export type OnChannelEvent = (
  event: 'message' | 'internalMessage' | 'disconnect',
  message?: Message,
  handle?: PassedHandle | 'refused',
) => void;
export type OnSent = (error: ErrorData | undefined) => void;

export interface Channel {
  send(message: Message, onSent: OnSent, enclosure?: Enclosure): void;
  disconnect(): void;
}

/** Node removes its own variable before a script can read it, so a minirt parent tells a minirt child with this. */
export const SERIALIZATION_VARIABLE = 'MINIRT_CHANNEL_SERIALIZATION';

/** The host's own messages, by which it passes handles. */
const HANDLE_PROTOCOL = /^NODE_(HANDLE|SOCKET)/;

const serialize = (value: unknown): Uint8Array => builtin('v8').serialize(value);
const deserialize = (bytes: Uint8Array): any => builtin('v8').deserialize(bytes);

export function openChannel(
  end: ChildProcess | NodeJS.Process,
  serialization: Serialization,
  onEvent: OnChannelEvent,
): Channel {
  const peer = end as ChildProcess;
  const encode = serialization === 'json' ? JSON.stringify : serialize;
  for (const event of ['message', 'internalMessage'] as const) {
    peer.on(event, (message: { cmd?: unknown } | null, handle?: PassedHandle) => {
      if (event === 'message' || !HANDLE_PROTOCOL.test(`${message?.cmd}`)) onEvent(event, encode(message), handle);
    });
  }
  const announceEnd = () => onEvent('disconnect');
  const unsent = new Set<(error?: Error | null) => void>();
  if (peer.connected) peer.once('disconnect', announceEnd);
  else announceEnd();
  // If a child dies with a handle on its way, the host neither disconnects nor answers the sends that wait behind it.
  peer.once('close', () => {
    for (const settle of unsent) settle();
    if (peer.listeners('disconnect').includes(announceEnd)) peer.emit('disconnect');
  });
  return {
    send(message, onSent, [handle, keepOpen] = [] as never) {
      const settle = (error?: unknown) => unsent.delete(settle) && onSent(error ? errorData(error) : undefined);
      unsent.add(settle);
      try {
        const value = typeof message === 'string' ? JSON.parse(message) : deserialize(message);
        peer.send(value, handle, { keepOpen }, settle);
      } catch (error) {
        settle(error);
      }
    },
    disconnect: () => void (peer.connected && peer.disconnect()),
  };
}
