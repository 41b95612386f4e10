import { disposed } from '../../core/errors.ts';
import { limitReached, MB } from '../../core/limits.ts';
import { noUsage } from '../../core/usage.ts';
import { isPrimitive } from '../../values/objects.ts';
import {
  encode,
  encodeInSlices,
  isQuick,
  type Packed,
  pack,
  packList,
  priceOfPacked,
  unpack,
  unpackInSlices,
} from '../../values/packed.ts';
import { NO_REFERENCES } from '../../values/references.ts';
import type { SavedFiles } from '../../vfs/config.ts';
import type { Connection } from '../connection.ts';
import { withoutDefaults } from '../defaults.ts';
import { countUnseen } from '../garbage.ts';
import { type Config, type GuestEnd, type LastUsage, PENDING, type ToGuest } from '../protocol.ts';
import { unflatten } from './errors.ts';
import { AnswerKind, type Mailbox } from './mailbox.ts';
import { place } from './pool.ts';
import { type CauseToLeave, type FromWorker, type Report, type Start, type ToWorker, transferOf } from './protocol.ts';
import { placeAlone } from './solo-pool.ts';

/** A worker, as a session on it sees it from the embedder's thread. */
export interface SessionWorker {
  /** Only where threads can share memory. */
  readonly mailbox?: Mailbox;
  post(message: ToWorker, transfer?: ArrayBuffer[]): void;
  /** The session may have become active or idle. */
  update(session: RemoteSession): void;
  stop(session: RemoteSession): void;
  remove(session: RemoteSession): void;
  /** Finds out whether another worker could take the session. */
  findRoom?(session: RemoteSession, cause: CauseToLeave, answer: (hasRoom: boolean) => void): void;
}

type Invoke = Extract<Report, [type: 'invoke', ...unknown[]]>;

let lastId = 0;

/** Ends the sandboxes that nobody can reach any more. */
const abandoned = new FinalizationRegistry((session: RemoteSession) => session.receive(['stop']));

/** The stand-in, on the embedder's thread, for a session on a worker. Values are packed and unpacked here. */
export class RemoteSession implements GuestEnd {
  readonly id: number;
  readonly isSingleUse: boolean;
  /** It may block in native code, where it does not poll. */
  readonly needsOwnWorker: boolean;
  /** It lasts and may open sockets. Once it has, it is too late to move, so such sandboxes start spread over the whole pool. */
  readonly keepsApart: boolean;
  /** Kept until a worker is heard from, because until then another can be given it instead. */
  start: Start | undefined;
  /** How far it has got, while it moves from one worker to another. */
  move: 'leaving' | 'arriving' | undefined;
  /** The most that the sandbox or any of its calls has allowed a turn. */
  longestTurnMs: number;
  /** Whether, once it is stopped, the embedder may still want its files. */
  keepsFiles = false;
  readonly #limits: Config['limits'];
  /** Held weakly while the sandbox is idle, so that one which is never disposed of can be collected. */
  #held: Connection | undefined;
  readonly #weak: WeakRef<Connection> | undefined;
  #worker: SessionWorker | undefined;
  /** What waits for the session to reach its next worker. */
  #outbox: ToGuest[] | undefined;
  /** What waits for a large value to be unpacked. */
  #inbox: Report[] | undefined;
  #lastCall = 0;
  #untakenBytes = 0;
  #heldBytes = 0;
  #usage = noUsage();
  #isLoopAlive = false;
  #isStopped = false;
  #isClosed = false;

  constructor(config: Config, connection: Connection, isSingleUse: boolean) {
    lastId = (lastId % 0x7fffffff) + 1;
    this.id = lastId;
    this.isSingleUse = isSingleUse;
    this.needsOwnWorker = config.grants.childProcess || config.grants.addons;
    this.keepsApart = !isSingleUse && (config.grants.net === true || config.grants.net.length > 0);
    this.start = { config: withoutDefaults(config), moved: undefined, messages: [] };
    this.#limits = config.limits;
    this.longestTurnMs = config.limits.timeMs;
    this.#held = connection;
    if (isSingleUse) return;
    this.#weak = new WeakRef(connection);
    abandoned.register(connection, this, this);
  }

  get isActive(): boolean {
    return this.#isLoopAlive || this.#held?.isWaiting === true;
  }

  /** A guest's arguments can make a host function's result as large as it likes. Its own copy is often the smaller. */
  get #maxResultPrice(): number {
    return this.#limits.memoryMb * MB * 2;
  }

  get #connection(): Connection | undefined {
    this.#held ??= this.#weak?.deref();
    return this.#held;
  }

  receive(message: ToGuest): void {
    if (this.#isClosed || this.#isStopped) return;
    const connection = this.#connection;
    if (message[0] === 'stop' || connection === undefined) {
      this.keepsFiles = message[0] === 'stop' && message[1] === true;
      this.#stop();
      return;
    }
    if (message[0] === 'settle' && message[2]) this.#settle(message[1], message[3], connection);
    else this.#send(this.#pack(message, connection));
  }

  #send(packed: ToGuest): void {
    if (this.#worker === undefined && this.start !== undefined) {
      this.start.messages.push(packed);
      // These come ahead of the first call. Only the start goes along if the session is taken back from a busy worker.
      if (packed[0] === 'attach' || packed[0] === 'answer') return;
      (typeof SharedArrayBuffer === 'function' ? place : placeAlone)(this);
      return;
    }
    if (this.#outbox !== undefined) this.#outbox.push(packed);
    else this.#post(packed);
    this.#update();
  }

  placeOn(worker: SessionWorker): void {
    this.#worker = worker;
  }

  onMessage([, reports, isLoopAlive, takenBytes, heldBytes, usage]: FromWorker): void {
    this.#usage = usage ?? this.#usage;
    this.start = undefined;
    if (this.move === 'arriving') this.move = undefined;
    this.#isLoopAlive = isLoopAlive;
    this.#untakenBytes -= takenBytes;
    if (!this.isSingleUse && heldBytes > 0) this.#noteHeld(heldBytes);
    this.#handleAll(reports);
  }

  /** Ends it from this side. */
  close(
    reason?: Error,
    lastCall = Infinity,
    usage: LastUsage = { total: this.#usage, calls: [] },
    files?: SavedFiles,
  ): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.move = undefined;
    this.#worker?.remove(this);
    this.#worker = undefined;
    if (!this.isSingleUse) abandoned.unregister(this);
    this.#noteHeld(0);
    this.#connection?.receive(['end', reason, lastCall, usage, files]);
  }

  #post(packed: ToGuest): void {
    this.#worker?.post(['message', this.id, packed], packed[0] === 'network' ? [] : transferOf(packed[3]));
  }

  #stop(): void {
    this.#isStopped = true;
    if (this.#worker === undefined) this.close();
    else this.#worker.stop(this);
  }

  #update(): void {
    this.#worker?.update(this);
    if (this.#weak !== undefined && !this.isActive) this.#held = undefined;
  }

  #noteHeld(bytes: number): void {
    if (bytes !== this.#heldBytes) countUnseen(bytes - this.#heldBytes);
    this.#heldBytes = bytes;
  }

  #pack(message: ToGuest, connection: Connection): ToGuest {
    const { references } = connection;
    if (message[0] === 'attach') return ['attach', pack(message[1], references)];
    if (message[0] === 'pause') return ['pause', message[1], pack(message[2], references, this.#maxResultPrice)];
    if (message[0] === 'answer') return ['answer', message[1], message[2], pack(message[3], references)];
    if (message[0] === 'call') {
      const args = packList(message[3] as unknown[], references);
      this.#lastCall = Math.max(this.#lastCall, message[1]);
      if (message[4] === undefined) return ['call', message[1], message[2], args];
      this.longestTurnMs = Math.max(this.longestTurnMs, message[4].timeMs);
      return ['call', message[1], message[2], args, message[4]];
    }
    return message;
  }

  /** A guest that never lets its loop turn is not charged for results on its own thread, so they are counted here. */
  #settle(promise: number, value: unknown, connection: Connection): void {
    const send = (packed: Packed) => {
      const price = priceOfPacked(packed);
      this.#requireRoom(this.#untakenBytes + price, connection);
      this.#untakenBytes += price;
      this.#send(['settle', promise, true, packed]);
    };
    if (isPrimitive(value)) send(pack(value, NO_REFERENCES, this.#maxResultPrice));
    else this.#encodeResult(value, connection, send)?.catch((error) => connection.settle(promise, false, error));
  }

  /** Gives a promise if `send` is called later. Meanwhile what has been packed counts against the other results. */
  #encodeResult(value: unknown, connection: Connection, send: (bytes: Uint8Array) => void): Promise<void> | undefined {
    let counted = 0;
    const bytes = encodeInSlices(value, connection.references, this.#maxResultPrice, (price) => {
      if (this.#isStopped || this.#isClosed) throw disposed();
      this.#requireRoom(this.#untakenBytes - counted, connection);
      this.#untakenBytes += price - counted;
      counted = price;
    });
    if (bytes instanceof Uint8Array) return void send(bytes);
    const uncount = () => {
      this.#untakenBytes -= counted;
    };
    return bytes.finally(uncount).then((whole) => void (this.#isStopped || this.#isClosed || send(whole)));
  }

  #requireRoom(bytes: number, connection: Connection): void {
    if (bytes <= this.#limits.memoryMb * MB) return;
    const reason = limitReached(this.#limits, 'memoryMb');
    connection.exceed(reason);
    throw reason;
  }

  #handleAll(reports: Report[]): void {
    const connection = this.#connection;
    for (const report of reports) {
      if (this.#inbox !== undefined) this.#inbox.push(report);
      else if (!this.#isClosed) this.#handle(report, connection);
    }
    this.#update();
  }

  #handle(report: Report, connection: Connection | undefined): void {
    const mailbox = this.#worker?.mailbox;
    switch (report[0]) {
      case 'end':
        this.close(report[1] && unflatten(report[1]), report[2], report[3], report[4]);
        return;
      case 'leave':
        this.#worker?.findRoom?.(this, report[1], (hasRoom) => this.#answerLeave(hasRoom));
        return;
      case 'left':
        this.#placeAgain(report[1]);
        return;
      case 'stay':
        this.#stay();
        return;
      case 'nextPart':
        mailbox?.sendNextPart(report[1]);
        return;
      case 'catchUp':
        mailbox?.send(report[1], AnswerKind.value, this.#lastCall);
        return;
    }
    if (connection === undefined) return;
    switch (report[0]) {
      case 'finish':
        this.#unpack(
          report[3] as Packed,
          connection,
          (value) => connection.receive(['finish', report[1], report[2], value, report[4]]),
          (error) => connection.receive(['finish', report[1], false, error, report[4]]),
        );
        return;
      case 'invoke':
        this.#unpack(
          report[3],
          connection,
          (args) => connection.within(report[1], () => this.#invoke(report, args, connection)),
          (error) => this.#answerWithError(report, error, connection),
        );
        return;
      case 'refuse':
        connection.receive(['refuse', report[1], unflatten(report[2]), report[3]]);
        return;
      case 'undo':
        connection.receive(['undo', unflatten(report[1]), report[2], report[3]]);
        return;
      case 'restart':
        // The results that were on their way to the old process are dropped there.
        connection.receive(['restart', unflatten(report[1]), report[2], report[3]]);
        return;
      default:
        connection.receive(report);
        return;
    }
  }

  #unpack(packed: Packed, connection: Connection, use: (value: unknown) => void, fail: (error: unknown) => void): void {
    if (!isQuick(packed)) {
      const giveUpAt = Date.now() + this.#limits.timeMs;
      const check = () => {
        const isLate = Date.now() > giveUpAt;
        if (isLate) connection.exceed(limitReached(this.#limits, 'timeMs'));
        if (isLate || this.#isStopped || this.#isClosed) throw disposed();
      };
      this.#inbox = [];
      unpackInSlices(packed, connection.references, check)
        .then(use, (error) => this.#isStopped || fail(error))
        .finally(() => {
          const reports = this.#inbox as Report[];
          this.#inbox = undefined;
          this.#handleAll(reports);
        });
      return;
    }
    let value: unknown;
    try {
      value = unpack(packed, connection.references);
    } catch (error) {
      fail(error);
      return;
    }
    use(value);
  }

  #invoke(report: Invoke, args: unknown, connection: Connection): void {
    const [, , id, , promise, round] = report;
    try {
      const result = connection.callHere(report[1], id, args as unknown[], promise);
      if (round === undefined) {
        if (result !== PENDING) connection.settle(promise, true, result);
      } else if (result === PENDING) this.#worker?.mailbox?.send(round, AnswerKind.promise, this.#lastCall);
      else {
        const mailbox = this.#worker?.mailbox;
        const send = (bytes: Uint8Array) => mailbox?.send(round, AnswerKind.value, this.#lastCall, bytes);
        this.#encodeResult(result, connection, send)?.catch((error) =>
          this.#answerWithError(report, error, connection),
        );
      }
    } catch (error) {
      this.#answerWithError(report, error, connection);
    }
  }

  #answerWithError([, , , , promise, round]: Invoke, error: unknown, connection: Connection): void {
    if (round === undefined) connection.settle(promise, false, error);
    else
      this.#worker?.mailbox?.send(
        round,
        AnswerKind.error,
        this.#lastCall,
        encode(connection.errorDataOf(error), NO_REFERENCES),
      );
  }

  #answerLeave(hasRoom: boolean): void {
    if (this.#isClosed || this.#isStopped) return;
    if (hasRoom) this.#outbox = [];
    else this.move = undefined;
    this.#worker?.post(['mayLeave', this.id, hasRoom]);
  }

  #stay(): void {
    for (const message of this.#outbox ?? []) this.#post(message);
    this.move = undefined;
    this.#outbox = undefined;
  }

  #placeAgain(start: Start): void {
    // A session that could move has nothing open.
    if (this.#isStopped) {
      this.close(undefined, Infinity, undefined, start.moved?.guest?.files);
      return;
    }
    const left = this.#worker;
    left?.remove(this);
    this.#worker = undefined;
    this.start = { ...start, messages: [...start.messages, ...(this.#outbox as ToGuest[])] };
    this.#outbox = undefined;
    // So that it counts as active until its next worker says otherwise.
    this.#isLoopAlive = true;
    this.move = 'arriving';
    place(this, left);
  }
}
