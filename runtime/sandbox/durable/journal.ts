/**
 * Writes what the world answered, and plays it back. A step is one event and all that the guest does until it has
 * nothing left to do. The notes of a step are looked up by what they are about and not by their order, which may depend
 * on how many promise jobs and rounds of the loop `lib` takes for something.
 */
import { steadyTime } from '#platform/clock';
import { readText } from '../../values/code-units.ts';
import { areEqual, ByteReader, ByteWriter, DIGEST_BYTES, digestOf, joined, NO_BYTES } from './bytes.ts';
import { damaged } from './errors.ts';
import { type Entry, Event, isEvent, Note, readEntry, writeEntry } from './format.ts';

/** The program's own reads of a clock, and the starts of timers. */
export type Reading = typeof Note.clock | typeof Note.timer;

export interface JournalOwner {
  /** It is about to hold `bytes` more, and to be `size` bytes long. */
  onGrowth(bytes: number, size: number): void;
}

/** Where a journal stood before a step. */
export type Mark = Record<'length' | 'time' | 'clock' | 'steps' | 'promises', number>;

/** The number and the data of a `busy` event. */
export type Progress = Pick<Entry, 'number' | 'data'>;

/** One kind of reading within a step. */
class Readings {
  /** Since the last note. */
  count = 0;
  time = 0;
  /** The notes still to be played, the next one last. */
  notes: Entry[] = [];
}

/** What the host spends on a fact. */
const FACT_BYTES = 200;

/** Room for the rest of an entry, and of a state with no details. */
const SPARE_BYTES = 64;

const nameOfKey = (key: Uint8Array): string => readText(key, 0, DIGEST_BYTES, false);

export class Journal {
  /** What the program would read. It stands still but for events, answers and the readings that are noted. */
  clock = 0;
  isReplaying: boolean;
  /** How many steps have begun. */
  steps = 0;
  /** How many times in this step the program has called the host, read the clock or drawn at random. */
  deeds = 0;
  /** How many promises of the host's the guest has been given. */
  promises = 0;
  /** Before the latest call. */
  markOfCall!: Mark;
  /** How the calls ended that a replay has come to, and has yet to see end. */
  readonly outcomes = new Map<number, number>();
  readonly #owner: JournalOwner;
  readonly #out: ByteWriter;
  readonly #unplayed: ByteReader;
  #next: Entry | undefined;
  /** The length and the time of what comes before that. */
  #beforeNext: [number, number] = [0, 0];
  #factBytes = 0;
  /** Of the last entry that was read or written. */
  #time = 0;
  /** From the host's steady clock to the journal's. */
  #offset = 0;
  readonly #readings = { [Note.clock]: new Readings(), [Note.timer]: new Readings() };
  /** The questions of this step that the guest has yet to ask, the first one last. A promise has its number. */
  #unasked: (Entry & { promise: number })[] = [];
  readonly #counts = new Map<string | number, number>();
  readonly #facts = new Map<string, { answer: Uint8Array; step: number }>();

  constructor(owner: JournalOwner, entries: Uint8Array | undefined) {
    this.#owner = owner;
    this.#out = new ByteWriter((entries?.length ?? 0) + 512);
    this.#out.raw(entries ?? NO_BYTES);
    this.#unplayed = new ByteReader(this.#out.written);
    this.isReplaying = entries !== undefined;
    if (this.isReplaying) this.#advance();
    else this.goLive();
  }

  /** What the host holds for it. */
  get heldBytes(): number {
    return this.#out.length + this.#factBytes;
  }

  /** The event that begins the next step of the replay. */
  get nextEvent(): Entry | undefined {
    return this.#next;
  }

  /** One that the guest asked in this step when it was recorded, and has not asked now. */
  get unasked(): Entry | undefined {
    return this.#unasked.at(-1);
  }

  /** All that it holds. If the guest is in the middle of a step, `progress` says how far it has got. */
  entries(progress: Progress | undefined): Uint8Array {
    if (progress === undefined) return this.#out.written;
    const last = new ByteWriter();
    writeEntry(last, { kind: Event.busy, time: this.#time, ...progress }, this.#time);
    return joined([this.#out.written, last.written]);
  }

  /** The time on the host, by the journal's clock. */
  realTime(): number {
    return Math.max(this.clock, this.#time, Math.floor(steadyTime() + this.#offset));
  }

  goLive(): void {
    this.isReplaying = false;
    this.#offset = Math.max(Date.now(), this.#time, this.clock) - steadyTime();
  }

  /** Begins a new step. */
  record(kind: number, number = 0, data: Uint8Array = NO_BYTES): Entry {
    if (kind === Event.call) this.#markCall(this.#out.length, this.#time);
    return this.#begin(this.#write(kind, number, data, this.realTime()));
  }

  /** Makes the next step later than this one. */
  tick(): void {
    this.clock++;
  }

  /** Takes back all that was recorded since. No guest may be paying for it. */
  rewind({ length, time, clock, steps, promises }: Mark): void {
    Object.assign(this, { clock, steps, promises });
    this.#out.length = length;
    this.#time = time;
    for (const [name, { answer, step }] of this.#facts) {
      if (step > steps && this.#facts.delete(name)) this.#factBytes -= FACT_BYTES + answer.length;
    }
  }

  /** Begins the next step of the replay. */
  play(): Entry {
    if (this.#next?.kind === Event.call) this.#markCall(...this.#beforeNext);
    const event = this.#begin(this.#next as Entry);
    const [clock, timer] = [this.#readings[Note.clock].notes, this.#readings[Note.timer].notes];
    for (let note = this.#advance(); note !== undefined && !isEvent(note.kind); note = this.#advance()) {
      if (note.kind > Note.fact) throw damaged();
      if (note.kind === Note.fact) {
        this.#learn(nameOfKey(note.data), note.data.subarray(DIGEST_BYTES));
        continue;
      }
      if (note.kind >= Note.clock) (note.kind === Note.clock ? clock : timer).push(note);
      else if (note.kind > Note.promised) this.outcomes.set(note.number, note.kind);
      else this.#unasked.push({ ...note, promise: note.kind === Note.promised ? ++this.promises : 0 });
    }
    for (const notes of [clock, timer, this.#unasked]) notes.reverse();
    return event;
  }

  /** Notes the answer to a question that has just been put to the host. */
  answered(kind: number, number: number, data: Uint8Array = NO_BYTES): void {
    // A promise gives nothing yet, and the end of a call is no answer, so the program could not tell that time had passed.
    if (kind === Note.returned || kind === Note.threw)
      this.clock = this.#write(kind, number, data, this.realTime()).time;
    else this.#write(kind, number, data, this.#time);
    if (kind === Note.promised) this.promises++;
    if (kind <= Note.promised) this.deeds++;
  }

  /** The recorded answer to a question of this step. */
  answerTo(isIt: (note: Entry) => boolean): (Entry & { promise: number }) | undefined {
    const index = this.#unasked.findLastIndex(isIt);
    this.deeds++;
    const [note] = index < 0 ? [] : this.#unasked.splice(index, 1);
    if (note !== undefined && note.kind <= Note.threw) this.clock = Math.max(this.clock, note.time);
    return note;
  }

  /** How many times this has been called for `topic` in this step. */
  count(topic: string | number): number {
    const count = this.#counts.get(topic) ?? 0;
    this.#counts.set(topic, count + 1);
    return count;
  }

  /** The time now. Only a change is noted, with the count of the readings that led up to it. */
  read(kind: Reading): number {
    const readings = this.#readings[kind];
    readings.count++;
    if (kind === Note.clock) this.deeds++;
    let time = Math.max(this.clock, readings.time);
    if (this.isReplaying) {
      if (readings.notes.at(-1)?.number === readings.count) time = Math.max(time, (readings.notes.pop() as Entry).time);
      else return time;
    } else {
      const real = this.realTime();
      if (real <= time) return time;
      time = this.#write(kind, readings.count, NO_BYTES, real).time;
    }
    readings.count = 0;
    readings.time = time;
    if (kind === Note.clock) this.clock = time;
    return time;
  }

  /**
   * The answer to a question that may be asked any number of times, or never, depending on `lib`. It holds for a whole
   * step, and is noted only when it has changed. A replay asks afresh what the journal does not know.
   */
  recall(question: string, ask: () => Uint8Array): Uint8Array {
    const key = digestOf([question]);
    const name = nameOfKey(key);
    const known = this.#facts.get(name);
    if (known !== undefined && (this.isReplaying || known.step === this.steps)) return known.answer;
    const answer = ask();
    if (!this.isReplaying) this.#note(key, answer);
    return answer;
  }

  /** Notes a fact that the world must still bear out in a replay. Returns whether it does. */
  confirm(question: string, answer: Uint8Array): boolean {
    const key = digestOf([question]);
    const known = this.#facts.get(nameOfKey(key));
    if (this.isReplaying) return known === undefined || (known.step >= 0 && areEqual(known.answer, answer));
    this.#note(key, answer);
    return true;
  }

  #note(key: Uint8Array, answer: Uint8Array): void {
    const name = nameOfKey(key);
    const known = this.#facts.get(name);
    if (known !== undefined && areEqual(known.answer, answer)) known.step = this.steps;
    else {
      this.#write(Note.fact, 0, joined([key, answer]), this.#time);
      this.#learn(name, new Uint8Array(answer));
    }
  }

  #learn(name: string, answer: Uint8Array): void {
    const known = this.#facts.get(name);
    const bytes = known === undefined ? FACT_BYTES + answer.length : answer.length - known.answer.length;
    this.#owner.onGrowth(bytes, 0);
    this.#factBytes += bytes;
    // No replay could give one step both answers.
    const isTorn = this.isReplaying && known?.step === this.steps;
    this.#facts.set(name, { answer, step: isTorn ? -1 : this.steps });
  }

  #markCall(length: number, time: number): void {
    this.markOfCall = { length, time, clock: this.clock, steps: this.steps, promises: this.promises };
  }

  #begin(event: Entry): Entry {
    this.steps++;
    this.deeds = 0;
    this.#counts.clear();
    this.clock = Math.max(this.clock, event.time);
    this.#unasked = [];
    for (const readings of [this.#readings[Note.clock], this.#readings[Note.timer]]) {
      readings.count = 0;
      readings.notes = [];
    }
    return event;
  }

  #advance(): Entry | undefined {
    this.#beforeNext = [this.#unplayed.position, this.#time];
    this.#next = this.#unplayed.left === 0 ? undefined : readEntry(this.#unplayed, this.#time);
    this.#time = this.#next?.time ?? this.#time;
    return this.#next;
  }

  #write(kind: number, number: number, data: Uint8Array, time: number): Entry {
    const entry = { kind, time, number, data };
    const { length } = this.#out;
    // First, so that what does not fit is never copied.
    this.#owner.onGrowth(data.length, length + data.length + SPARE_BYTES);
    writeEntry(this.#out, entry, this.#time);
    this.#time = time;
    this.#owner.onGrowth(this.#out.length - length - data.length, 0);
    return entry;
  }
}
