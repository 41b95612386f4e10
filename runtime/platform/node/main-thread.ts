/** What Node lets only the main thread do, for the command line's guest. On a worker it asks by message. */
import type { Worker } from 'node:worker_threads';
import { errorData, unsupported } from '../../core/errors.ts';
import { builtin } from './builtin.ts';
import { type Channel, type Enclosure, type Message, openChannel, type Serialization } from './channel.ts';

type Publish = (topic: string, ...args: unknown[]) => void;
type Request = [service: keyof Services, args: unknown[], answered?: Int32Array];
type Services = ReturnType<typeof servicesFor>;
export type IdSetter = 'setuid' | 'seteuid' | 'setgid' | 'setegid' | 'setgroups' | 'initgroups';

/** Runs another command line in the guest's place. */
type Restart = (args: string[]) => void;

const ANSWER = 'answer';
const INTERRUPTED = 130;
const EXIT_GRACE_MS = 10;

function servicesFor(publish: Publish, restart: Restart, exit: (code: number) => void) {
  const relaySignal = (signal: string) => publish(signal);
  let interruptFlag: Int32Array | undefined;
  const interrupt = () => {
    // If the last one is still unseen, the guest is where it cannot be stopped, and the user needs a way out.
    if (interruptFlag !== undefined && Atomics.exchange(interruptFlag, 0, 1) === 1) process.exit(INTERRUPTED);
    publish('interrupt');
  };
  let channel: Channel | undefined;
  let onExit = exit;
  return {
    exit: (code: number) => onExit(code),
    /** Node can replace the process with any program from 22.15 on. minirt needs only a new guest. */
    replace(file: string | undefined, args: string[], env: Record<string, string>, cwd: string) {
      if (file !== undefined && process.execve === undefined)
        throw unsupported('On this Node, process.execve() of another program');
      process.chdir(cwd);
      if (file !== undefined) process.execve?.(file, args, env);
      for (const name of Object.keys(process.env)) delete process.env[name];
      Object.assign(process.env, env);
      onExit = () => restart(args.slice(1));
    },
    /** An exit would wait for the system call that the guest is in. */
    killAfter(delayMs: number, notice: string) {
      setTimeout(() => {
        builtin('fs').writeSync(2, notice);
        process.kill(process.pid, 'SIGKILL');
      }, delayMs);
    },
    abort: () => process.abort(),
    umask: (mask: number) => process.umask(mask),
    setTitle(title: string) {
      process.title = title;
    },
    setId: (setter: IdSetter, args: unknown[]) => void (process[setter] as (...args: unknown[]) => void)(...args),
    watchSignal: (signal: string) => void process.on(signal, relaySignal),
    unwatchSignal: (signal: string) => void process.off(signal, relaySignal),
    watchInterrupts(flag: Int32Array | undefined) {
      interruptFlag = flag;
      process.on('SIGINT', interrupt);
    },
    unwatchInterrupts: () => void process.off('SIGINT', interrupt),

    openChannel(serialization: Serialization) {
      channel = openChannel(process, serialization, (event, message, handle) => {
        // A socket cannot move on to another thread.
        const isRefused = handle !== undefined && ownServices === undefined;
        if (isRefused && typeof handle === 'object') 'destroy' in handle ? handle.destroy() : handle.close();
        publish('channel', event, message, isRefused ? 'refused' : handle);
      });
    },
    send: (message: Message, enclosure?: Enclosure) =>
      channel?.send(message, (error) => publish('sent', error), enclosure),
    disconnect: () => channel?.disconnect(),
  };
}

/** Called on the main thread. */
export function serveWorker(worker: Worker, restart: Restart): void {
  const publish: Publish = (...message) => worker.postMessage(message);
  const services = servicesFor(publish, (args) => worker.terminate().then(() => restart(args)), process.exit);
  worker.on('message', ([service, args, answered]: Request) => {
    const serve = () => Reflect.apply(services[service], undefined, args);
    if (answered === undefined) return serve();
    try {
      publish(ANSWER, undefined, serve());
    } catch (error) {
      publish(ANSWER, errorData(error));
    }
    Atomics.store(answered, 0, 1);
    Atomics.notify(answered, 0);
  });
}

const subscribers = new Map<string, (...args: any[]) => void>();
const deliver = ([topic, ...args]: [string, ...unknown[]]): void => subscribers.get(topic)?.(...args);

/** Set if the guest runs on the main thread itself. */
let ownServices: Services | undefined;

/**
 * From Node 24 on, `process.exit` can hang for ever if V8 is compiling in the background (nodejs/node#54918), which
 * after a guest's run is likely. So the loop is left to run out, unless the guest left something that holds it.
 */
function exitWhenIdle(code: number): void {
  process.exitCode = code;
  setTimeout(process.exit, EXIT_GRACE_MS).unref();
}

export function serveThisThread(restart: Restart): void {
  ownServices = servicesFor((...message) => process.nextTick(deliver, message), restart, exitWhenIdle);
}

export const isOnMainThread = (): boolean => ownServices !== undefined;

function port() {
  const { parentPort } = builtin('worker_threads');
  if (parentPort === null) throw new Error("Only the command line's guest thread has a channel to the main thread");
  return parentPort;
}

export function tellMainThread<S extends keyof Services>(service: S, ...args: Parameters<Services[S]>): void {
  if (ownServices !== undefined) askMainThread(service, ...args);
  else port().postMessage([service, args] satisfies Request);
}

/** Waits for the answer. The main thread runs nothing else, so it comes at once. */
export function askMainThread<S extends keyof Services>(
  service: S,
  ...args: Parameters<Services[S]>
): ReturnType<Services[S]> {
  if (ownServices !== undefined) return Reflect.apply(ownServices[service], undefined, args);
  const answered = new Int32Array(new SharedArrayBuffer(4));
  port().postMessage([service, args, answered] satisfies Request);
  Atomics.wait(answered, 0, 0);
  for (;;) {
    const message = builtin('worker_threads').receiveMessageOnPort(port())?.message;
    const [topic, error, result] = message;
    if (topic !== ANSWER) deliver(message);
    else if (error !== undefined) throw error;
    else return result;
  }
}

/** Replaces the topic's subscriber, and returns a function that removes this one. */
export function subscribe(topic: string, subscriber: (...args: any[]) => void): () => void {
  if (ownServices === undefined && port().listenerCount('message') === 0) port().on('message', deliver);
  subscribers.set(topic, subscriber);
  return () => subscribers.get(topic) === subscriber && subscribers.delete(topic);
}
