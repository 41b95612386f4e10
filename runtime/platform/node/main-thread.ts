/** The channel from the command line's guest thread to the main thread, for what Node lets only that thread do. */
import type { Worker } from 'node:worker_threads';
import { errorData, unsupported } from '../../core/errors.ts';
import { builtin } from './builtin.ts';
import { type Channel, type Message, openChannel, type Serialization } from './channel.ts';

type Publish = (topic: string, ...args: unknown[]) => void;
type Request = [service: keyof Services, args: unknown[], answered?: Int32Array];
type Services = ReturnType<typeof servicesFor>;
export type IdSetter = 'setuid' | 'seteuid' | 'setgid' | 'setegid' | 'setgroups' | 'initgroups';

const ANSWER = 'answer';
const INTERRUPTED = 130;

function servicesFor(publish: Publish, restart: (args: string[]) => void) {
  const relaySignal = (signal: string) => publish(signal);
  let interruptFlag: Int32Array;
  const interrupt = () => {
    // If the last one is still unseen, the guest is where it cannot be stopped, and the user needs a way out.
    if (Atomics.exchange(interruptFlag, 0, 1) === 1) process.exit(INTERRUPTED);
    publish('interrupt');
  };
  let channel: Channel | undefined;
  let onExit: (code: number) => void = process.exit;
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
    /** An exit would wait for the guest's thread. */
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
    watchInterrupts(flag: Int32Array) {
      interruptFlag = flag;
      process.on('SIGINT', interrupt);
    },
    unwatchInterrupts: () => void process.off('SIGINT', interrupt),

    openChannel(serialization: Serialization) {
      channel = openChannel(process, serialization, (...event) => publish('channel', ...event));
    },
    send: (message: Message) => channel?.send(message, (error) => publish('sent', error)),
    disconnect: () => channel?.disconnect(),
  };
}

/** Called on the main thread. `start` runs another command line in the guest's place. */
export function serveWorker(worker: Worker, start: (args: string[]) => void): void {
  const publish: Publish = (...message) => worker.postMessage(message);
  const services = servicesFor(publish, (args) => worker.terminate().then(() => start(args)));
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

function port() {
  const { parentPort } = builtin('worker_threads');
  if (parentPort === null) throw new Error("Only the command line's guest thread has a channel to the main thread");
  return parentPort;
}

export function tellMainThread<S extends keyof Services>(service: S, ...args: Parameters<Services[S]>): void {
  port().postMessage([service, args] satisfies Request);
}

/** Waits for the answer. The main thread runs nothing else, so it comes at once. */
export function askMainThread<S extends keyof Services>(
  service: S,
  ...args: Parameters<Services[S]>
): ReturnType<Services[S]> {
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
  if (port().listenerCount('message') === 0) port().on('message', deliver);
  subscribers.set(topic, subscriber);
  return () => subscribers.get(topic) === subscriber && subscribers.delete(topic);
}
