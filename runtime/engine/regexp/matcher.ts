/**
 * Writes the function that matches one pattern against text of one width.
 *
 * Wasm has no `goto`, so the steps lie in one loop that starts with a table of jumps. Going back, to a choice or round
 * a loop, passes through it, and that is where fuel is burnt and the stack's room is checked. An entry on the stack is
 * two words: a case of that table and a position, or the complement of a slot's offset and the value to restore.
 */
import { Code, type Label, type Local } from '../wasm/code.ts';
import { ANYTHING, type CharacterSet, END, type Summary } from './characters.ts';
import { Cursor, type Shared } from './cursor.ts';
import { type Instruction, NotCompilable, type Pattern } from './decode.ts';
import { Outcome } from './format.ts';
import { type Place, type Plan, type Step, UNBOUNDED } from './plan.ts';
import { firstSteps, scanAhead } from './scan.ts';

/** The slots; the start of the text, the first place to try and the end; and the two ends of the stack. */
export const PARAMETERS = ['i32', 'i32', 'i32', 'i32', 'i32', 'i32'] as const;
const [SLOTS, START, POSITION, TEXT_END, STACK, STACK_END] = [0, 1, 2, 3, 4, 5];

/** V8 optimises this much in about 0.1 s and 30 MB, and ten times as much in 10 s and 350 MB. */
const MAX_FUNCTION_BYTES = 80 * 1024;
const ENTRY_BYTES = 8;
const STEPS_PER_FUEL = 32;
const FIRST_ATTEMPT: Place = -2;
const NEXT_ATTEMPT: Place = -1;

/** The engine's count of work until it next looks at the clock, and the function that looks. */
export interface Fuel {
  global: number;
  refuel: number;
}

export class Matcher {
  readonly code = new Code(PARAMETERS.length);
  readonly #cursor: Cursor;
  readonly #fuel: Fuel;
  readonly #top = this.code.local('i32');
  readonly #case = this.code.local('i32');
  readonly #attempt = this.code.local('i32');
  /** Where the last `repeat` had its least count. */
  readonly #floor = this.code.local('i32');
  readonly #count = this.code.local('i32');
  /** For each depth of lookaround, the stack's top and then the position. */
  readonly #looks: Local[] = [];
  readonly #cases = new Map<Place, number>();
  /** The blocks that end at the places not yet reached. */
  readonly #ahead = new Map<Place, Label>();
  readonly #dispatch: Label;
  readonly #fail: Label;

  constructor(pattern: Pattern, plan: Plan, shared: Shared, fuel: Fuel, width: number) {
    const { code } = this;
    const { steps, jumpedTo, resumedAt } = plan;
    this.#fuel = fuel;
    this.#cursor = new Cursor(code, shared, width, [START, POSITION, TEXT_END]);
    const named = steps.flatMap((step) =>
      'place' in step && (jumpedTo.has(step.place) || resumedAt.has(step.place)) ? [step.place] : [],
    );
    for (const place of [FIRST_ATTEMPT, NEXT_ATTEMPT, ...resumedAt]) this.#cases.set(place, this.#cases.size);

    // No step runs twice between two checks, and none pushes more than two entries.
    const headroom = 2 * ENTRY_BYTES * (1 + steps.filter(({ kind }) => /keep|choice|giveBack/.test(kind)).length);
    code.get(STACK_END).i32(headroom).i32_sub().set(STACK_END);
    code.get(STACK).set(this.#top).get(POSITION).set(this.#attempt);
    this.#dispatch = code.open('loop');
    this.#burn(() => code.i32(Math.ceil(steps.length / STEPS_PER_FUEL)));
    code.get(this.#top).get(STACK_END).i32_gt_s();
    code.if(() => code.get(SLOTS).get(this.#attempt).i32_store().i32(Outcome.stackFull).return());
    this.#fail = code.open('block');
    for (const place of [NEXT_ATTEMPT, FIRST_ATTEMPT, ...named].reverse()) this.#ahead.set(place, code.open('block'));
    const table = [...this.#cases.keys()].map((place) => this.#label(place));
    code.get(this.#case).br_table(table, this.#label(NEXT_ATTEMPT));
    this.#beginAttempt(pattern, plan);
    for (const step of steps) {
      this.#write(step);
      if (code.out.length > MAX_FUNCTION_BYTES) throw new NotCompilable();
    }
    code.end();
    this.#backtrack();
    code.end().unreachable();
  }

  #label(place: Place): Label {
    const label = this.#ahead.get(place);
    if (label === undefined) throw new NotCompilable();
    return label;
  }

  #reach(place: Place): void {
    if (this.#ahead.delete(place)) this.code.end();
  }

  #burn(amount: () => void): void {
    const { code } = this;
    code.global_get(this.#fuel.global);
    amount();
    code.i32_sub().global_set(this.#fuel.global);
    code.global_get(this.#fuel.global).i32(0).i32_lt_s();
    code.if(() => code.call(this.#fuel.refuel));
  }

  /** Pays for a loop that has moved from one place up to the other. */
  #burnDistance(from: Local, to: Local): void {
    this.#burn(() => this.code.get(to).get(from).i32_sub().i32(2).i32_shr_u());
  }

  #push(tag: number, value: () => void): void {
    this.code.get(this.#top).i32(tag).i32_store().get(this.#top);
    value();
    this.code.i32_store(4).get(this.#top).i32(ENTRY_BYTES).i32_add().set(this.#top);
  }

  #pop(): Code {
    return this.code.get(this.#top).i32(ENTRY_BYTES).i32_sub().tee(this.#top);
  }

  #pushChoice(place: Place, position: () => void = () => this.code.get(POSITION)): void {
    this.#push(this.#cases.get(place) as number, position);
  }

  /** Jumps if the value on the stack is true. */
  #jumpIf(place: Place): void {
    const { code } = this;
    if (this.#ahead.has(place)) code.br_if(this.#label(place));
    else
      code.if(() =>
        code
          .i32(this.#cases.get(place) ?? 0)
          .set(this.#case)
          .br(this.#dispatch),
      );
  }

  #failUnless(): void {
    this.code.i32_eqz().br_if(this.#fail);
  }

  #backtrack(): void {
    const { code } = this;
    code.loop((again) => {
      this.#pop().i32_load(4).set(POSITION);
      code.get(this.#top).i32_load().tee(this.#case).i32(0).i32_lt_s();
      code.if(() => code.get(SLOTS).get(this.#case).i32(-1).i32_xor().i32_add().get(POSITION).i32_store().br(again));
    });
    this.#cursor.read();
    code.br(this.#dispatch);
  }

  #beginAttempt({ searches }: Pattern, plan: Plan): void {
    const [code, cursor] = [this.code, this.#cursor];
    const giveUp = () => code.i32(Outcome.noMatch).return();
    const giveUpAtEnd = () => code.get(cursor.character).i32(END).i32_eq().if(giveUp);
    this.#reach(NEXT_ATTEMPT);
    if (searches) {
      giveUpAtEnd();
      cursor.advance();
    } else giveUp();
    this.#reach(FIRST_ATTEMPT);
    if (searches) {
      const assertions = firstSteps(plan)
        .filter((step) => step.kind === 'assert')
        .slice(0, 2);
      if (plan.start !== ANYTHING) scanAhead(code, cursor, plan);
      cursor.read();
      code.block((found) =>
        code.loop((again) => {
          cursor.mayStart(plan.start);
          for (const { op } of assertions) cursor.passes(op).i32_and();
          code.br_if(found);
          code.get(cursor.character).i32(END).i32_eq();
          code.if(() => {
            this.#burnDistance(this.#attempt, POSITION);
            giveUp();
          });
          cursor.advance();
          code.br(again);
        }),
      );
      this.#burnDistance(this.#attempt, POSITION);
    } else cursor.read();
    code.get(POSITION).set(this.#attempt);
    this.#pushChoice(NEXT_ATTEMPT);
  }

  #consume(set: CharacterSet): void {
    this.#cursor.isIn(set);
    this.#failUnless();
    this.#cursor.advance();
  }

  #literal(units: number[]): void {
    const [code, { width }] = [this.code, this.#cursor];
    if (units.some((unit) => unit >> (8 * width) !== 0)) return void code.br(this.#fail);
    const bytes = units.flatMap((unit) => (width === 1 ? [unit] : [unit & 0xff, unit >> 8]));
    code.get(TEXT_END).get(POSITION).i32_sub().i32(bytes.length).i32_lt_s().br_if(this.#fail);
    const size = bytes.length >= 4 ? 4 : 2;
    for (let from = 0; from < bytes.length; from += size) {
      const offset = Math.min(from, bytes.length - size);
      code.get(POSITION)[size === 4 ? 'i32_load' : 'i32_load16_u'](offset);
      code.i32(bytes.slice(offset, offset + size).reduceRight((word, byte) => (word << 8) | byte));
      code.i32_ne().br_if(this.#fail);
    }
    code.get(POSITION).i32(bytes.length).i32_add().set(POSITION);
    this.#cursor.read();
  }

  #repeat(set: CharacterSet, least: number, most: number): void {
    const [code, cursor, count] = [this.code, this.#cursor, this.#count];
    const run = (times: number, onMismatch?: Label) => {
      code.get(POSITION).set(this.#floor).i32(times).set(count);
      code.block((done) =>
        code.loop((again) => {
          cursor.isIn(set).i32_eqz().br_if(done);
          cursor.advance();
          if (times === UNBOUNDED) code.br(again);
          else code.get(count).i32(1).i32_sub().tee(count).br_if(again);
        }),
      );
      this.#burnDistance(this.#floor, POSITION);
      if (onMismatch !== undefined) code.get(count).br_if(onMismatch);
    };
    if (least === 1) this.#consume(set);
    else if (least > 0) run(least, this.#fail);
    if (most > least) run(most === UNBOUNDED ? most : most - least);
  }

  /** The floor lies on the stack, under the loop's choice, until every character has been given back. */
  #giveBack(place: Place, until: Summary): void {
    const [code, cursor, floor] = [this.code, this.#cursor, this.#floor];
    this.#push(0, () => code.get(floor));
    this.#reach(place);
    code.get(this.#top).i32(4).i32_sub().i32_load().set(floor).get(POSITION).set(this.#count);
    code.block((done) =>
      code.loop((again) => {
        code.get(POSITION).get(floor).i32_le_u();
        code.if(() => this.#pop().drop().br(done));
        cursor.mayStart(until).if(() => {
          this.#pushChoice(place, () => cursor.previousPlace(floor));
          code.br(done);
        });
        cursor.previousPlace(floor);
        code.set(POSITION);
        cursor.read();
        code.br(again);
      }),
    );
    this.#burnDistance(POSITION, this.#count);
  }

  #skip(set: CharacterSet, until: Summary): void {
    const [code, cursor] = [this.code, this.#cursor];
    code.get(POSITION).set(this.#floor);
    code.block((done) =>
      code.loop((again) => {
        cursor.mayStart(until).br_if(done);
        cursor.isIn(set).i32_eqz().br_if(done);
        cursor.advance();
        code.br(again);
      }),
    );
    this.#burnDistance(this.#floor, POSITION);
  }

  #load(slot: number): Code {
    return this.code.get(SLOTS).i32_load(4 * slot);
  }

  #countDown({ slot, optional, mustAdvance, again, done }: Extract<Step, { kind: 'count' }>): void {
    const [code, count] = [this.code, this.#count];
    code.get(SLOTS);
    this.#load(slot)
      .i32(1)
      .i32_sub()
      .tee(count)
      .i32_store(4 * slot);
    code
      .get(count)
      .i32(optional | 0)
      .i32_gt_u();
    this.#jumpIf(again);
    if (mustAdvance) {
      this.#load(slot + 1)
        .get(POSITION)
        .i32_eq();
      code
        .get(count)
        .i32(optional | 0)
        .i32_ne()
        .i32_and()
        .br_if(this.#fail);
    }
    code.get(count).i32_eqz();
    this.#jumpIf(done);
  }

  #look(depth: number): Local {
    this.#looks[depth] ??= this.code.local('i32', 2);
    return this.#looks[depth];
  }

  /** A group that has not matched counts as empty. */
  #backReference({ op, slot }: Instruction): void {
    const [code, cursor] = [this.code, this.#cursor];
    const group = cursor.over([this.#floor, this.#floor, this.#count]);
    const read = (from: Cursor) => {
      code.get(from.character);
      if (op === 'back_reference_i') from.fold();
    };
    this.#load(slot).tee(this.#floor);
    code.if((done) => {
      this.#load(slot + 1).set(this.#count);
      group.read();
      code.loop((again) => {
        code.get(group.character).i32(END).i32_eq().br_if(done);
        code.get(cursor.character).i32(END).i32_eq().br_if(this.#fail);
        read(group);
        read(cursor);
        code.i32_ne().br_if(this.#fail);
        group.advance();
        cursor.advance();
        this.#burn(() => code.i32(1));
        code.br(again);
      });
    });
  }

  #plain(instruction: Instruction): void {
    const [code, cursor, { op, slot }] = [this.code, this.#cursor, instruction];
    if (op === 'match') code.i32(Outcome.match).return();
    else if (op === 'negative_lookahead_match') code.br(this.#fail);
    else if (op === 'check_advance') this.#load(slot).get(POSITION).i32_eq().br_if(this.#fail);
    else if (op.startsWith('back_reference')) this.#backReference(instruction);
    else if (op === 'prev') {
      code.get(POSITION).get(START).i32_le_u().br_if(this.#fail);
      cursor.previousPlace(START);
      code.set(POSITION);
      cursor.read();
    }
  }

  #write(step: Step): unknown {
    const [code, cursor] = [this.code, this.#cursor];
    switch (step.kind) {
      case 'place':
        return this.#reach(step.place);
      case 'jump':
        cursor.mayStart(step.unless).i32_eqz();
        return this.#jumpIf(step.to);
      case 'choice':
        if (step.when === ANYTHING) return this.#pushChoice(step.to);
        return cursor.mayStart(step.when).if(() => this.#pushChoice(step.to));
      case 'literal':
        return this.#literal(step.units);
      case 'consume':
        return this.#consume(step.set);
      case 'peek':
        return cursor.isIn(step.set).i32(Number(step.expected)).i32_ne().br_if(this.#fail);
      case 'repeat':
        return this.#repeat(step.set, step.least, step.most);
      case 'giveBack':
        return this.#giveBack(step.place, step.until);
      case 'skip':
        return this.#skip(step.set, step.until);
      case 'keep':
        return this.#push(~(4 * step.slot), () => this.#load(step.slot));
      case 'store':
        if (step.value === undefined) code.get(SLOTS).get(POSITION);
        else code.get(SLOTS).i32(step.value | 0);
        return code.i32_store(4 * step.slot);
      case 'count':
        return this.#countDown(step);
      case 'look':
        return code
          .get(this.#top)
          .set(this.#look(step.depth))
          .get(POSITION)
          .set(this.#look(step.depth) + 1);
      case 'endLook':
        code
          .get(this.#look(step.depth))
          .set(this.#top)
          .get(this.#look(step.depth) + 1)
          .set(POSITION);
        return cursor.read();
      case 'assert':
        return cursor.passes(step.op).i32_eqz().br_if(this.#fail);
      case 'plain':
        return this.#plain(step.instruction);
    }
  }
}
