/** Sockets and servers on their way to or from another process. */
import { codedError } from '../runtime/core/errors.ts';
import type { PassedHandle } from '../runtime/platform/machine.ts';
import { DatagramResource } from './datagrams.ts';
import type { Env } from './env.ts';
import { addListener, Listener } from './sockets.ts';
import { addStream, StreamResource } from './streams.ts';

export interface ReceivedHandle {
  kind: 'socket' | 'server' | 'datagrams' | 'refused';
  id?: number;
}

export function handleToPass({ resources }: Env, id: number): PassedHandle {
  const handle =
    resources.find(id, StreamResource)?.stream ??
    resources.find(id, Listener)?.server ??
    resources.find(id, DatagramResource)?.socket;
  if (handle === undefined) throw codedError(TypeError, 'ERR_INVALID_HANDLE_TYPE', 'This handle type cannot be sent');
  return handle;
}

function adopt(env: Env, handle: PassedHandle): ReceivedHandle {
  if ('pause' in handle) {
    return { kind: 'socket', id: addStream(env, () => Object.assign(handle.pause(), { allowHalfOpen: true })).id };
  }
  if ('listen' in handle) {
    const open = () => Object.assign(handle, { allowHalfOpen: true, pauseOnConnect: true });
    return { kind: 'server', id: addListener(env, open) };
  }
  const open = (id: number) => Object.assign(new DatagramResource(env, id, handle), { isBound: true });
  return { kind: 'datagrams', id: env.resources.addHandle(open) };
}

/** With no handle to spare it is closed, and the message arrives alone. */
export function receiveHandle(env: Env, handle: PassedHandle | 'refused' | undefined): ReceivedHandle | undefined {
  if (handle === undefined) return undefined;
  if (handle === 'refused') return { kind: handle };
  if (env.ending === undefined && env.resources.hasFreeHandle) return adopt(env, handle);
  if ('pause' in handle) handle.destroy();
  else handle.close();
  return undefined;
}
