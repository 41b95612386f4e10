/**
 * Makes the declarations of compiled code behave as those of a notebook's cell, without parsing it again. The engine
 * declares a top level's variables from a table as it starts the code, so an entry that is turned from a declaration into
 * a use binds the name to the variable that is there already. Earlier functions then see the new value too.
 */
import { GuestSlot, type Heap } from './heap.ts';
import type { Atom, Pointer, Slot } from './interface.ts';
import { Context, JSObject, Property, Shape, Tag, VALUE_SIZE, VariableReference } from './layout.ts';
import { readAtom } from './primitives.ts';
import { Outer, outerAt } from './realms.ts';

/** The low three bits of an entry say where its variable comes from. */
const Source = { mask: 7, declaredGlobal: 4, usedGlobal: 5, declaredInModule: 6 } as const;
const [LEXICAL, CONSTANT] = [8, 16];
const CONFIGURABLE = 1;

/** Where a property has its flags, and what its slot points to. */
interface Variable {
  entry: Pointer;
  reference: Pointer;
}

/** The own properties, among `names`, of one of the realm's two objects of globals. */
function variablesOf(heap: Heap, field: number, names: Set<Atom>): Map<Atom, Variable> {
  const object = heap.word(heap.context + field);
  const shape = heap.word(object + JSObject.shape);
  const count = heap.extent(shape + Shape.properties, heap.word(shape + Shape.count), 8);
  const found = new Map<Atom, Variable>();
  for (let index = 0; index < count; index++) {
    heap.step();
    const entry = shape + Shape.properties + index * 8;
    if (!names.has(heap.word(entry + 4))) continue;
    const reference = heap.word(heap.word(object + JSObject.properties) + index * VALUE_SIZE);
    found.set(heap.word(entry + 4), { entry, reference });
  }
  return found;
}

const flagsOf = (heap: Heap, { entry }: Variable): number => heap.word(entry) >>> Property.flagShift;
const placeOf = (heap: Heap, { reference }: Variable): Pointer => heap.word(reference + VariableReference.place);
const isUnset = (heap: Heap, variable: Variable): boolean => heap.tag(placeOf(heap, variable)) === Tag.uninitialized;

function setConstant(heap: Heap, { entry, reference }: Variable, isConstant: boolean): void {
  const writable = Property.writable << Property.flagShift;
  heap.setWord(entry, isConstant ? heap.word(entry) & ~writable : heap.word(entry) | writable);
  heap.bytes[reference + VariableReference.isConstant] = Number(isConstant);
}

function declarationsOf(heap: Heap, bytecode: Pointer): Pointer[] {
  return heap.items(outerAt(heap, bytecode, 0), heap.word(bytecode + Outer.count), Outer.size).filter((entry) => {
    const source = (heap.bytes[entry] as number) & Source.mask;
    if (source !== Source.declaredInModule) return source === Source.declaredGlobal;
    return readAtom(heap, heap.word(entry + Outer.name)) !== '*default*';
  });
}

function setSource(heap: Heap, entry: Pointer, source: number): void {
  heap.bytes[entry] = ((heap.bytes[entry] as number) & ~Source.mask) | source;
}

/** Lets a script or a module declare globals that are declared already, unless they are `inUse`. Gives their names. */
export function redeclare(heap: Heap, bytecode: Pointer, inUse: Set<Atom>): Atom[] {
  const entries = declarationsOf(heap, bytecode).filter((entry) => !inUse.has(heap.word(entry + Outer.name)));
  const names = entries.map((entry) => heap.word(entry + Outer.name));
  if (names.length === 0) return names;
  const lexicals = variablesOf(heap, Context.lexicals, new Set(names));
  const properties = variablesOf(heap, Context.global, new Set(names));
  for (const entry of entries) {
    const flags = heap.bytes[entry] as number;
    const lexical = lexicals.get(heap.word(entry + Outer.name));
    const property = properties.get(heap.word(entry + Outer.name));
    const isVar =
      property && (flagsOf(heap, property) & ~Property.enumerable) === (Property.variable | Property.writable);
    const isFunction = ((heap.bytes[entry + Outer.kind] as number) & 0xf) !== 0;
    if (lexical !== undefined) {
      heap.bytes[lexical.reference + VariableReference.isLexical] = 1;
      setConstant(heap, lexical, (flags & CONSTANT) !== 0);
      if (!(flags & LEXICAL) && isUnset(heap, lexical)) heap.set(placeOf(heap, lexical), 0, Tag.undefined);
    }
    if (lexical !== undefined || isVar) setSource(heap, entry, Source.usedGlobal);
    // A module reads its `var` with no check, so that cannot be a property which may be deleted or is a getter.
    else if (flags & LEXICAL || property === undefined || (isFunction && flagsOf(heap, property) & CONFIGURABLE))
      setSource(heap, entry, Source.declaredGlobal);
  }
  return names;
}

/** For code that has ended. Later code may assign to its constants, and a name that it never reached is free again. */
export function loosen(heap: Heap, names: Atom[]): void {
  if (names.length === 0) return;
  for (const variable of variablesOf(heap, Context.lexicals, new Set(names)).values()) {
    setConstant(heap, variable, false);
    if (isUnset(heap, variable)) heap.bytes[variable.reference + VariableReference.isLexical] = 0;
  }
}

/** Keeps the `var`s and functions of a script to itself, as a module's are. */
export function keepPrivate(heap: Heap, bytecode: Pointer): void {
  for (const entry of declarationsOf(heap, bytecode))
    if (!((heap.bytes[entry] as number) & LEXICAL)) setSource(heap, entry, Source.declaredInModule);
}

/** What a module that has run declared or imported, and has set. `body` is its function. */
export function variablesOfModule(heap: Heap, body: Slot): { name: string; value: GuestSlot }[] {
  if (heap.tag(body) !== Tag.object) return [];
  const bytecode = heap.payloadOf(body);
  const references = heap.word(heap.word(body) + JSObject.captured);
  return heap
    .items(outerAt(heap, bytecode, 0), heap.word(bytecode + Outer.count), Outer.size)
    .flatMap((entry, index) => {
      if (((heap.bytes[entry] as number) & Source.mask) < Source.declaredInModule) return [];
      const reference = heap.word(references + index * 4);
      const place = heap.word(reference + VariableReference.place);
      if (reference === 0 || heap.tag(place) === Tag.uninitialized) return [];
      return { name: readAtom(heap, heap.word(entry + Outer.name)) ?? '', value: new GuestSlot(place) };
    });
}
