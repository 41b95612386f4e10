/** The syntax tree of code that the engine runs, for the debugger and for coverage. */
import { Parser } from 'acorn';
import { type CheckLimits, metered, workCounter } from './metering.ts';
import type { Node } from './tree.ts';

const TOKEN_BYTES = 256;

/** The engine is the judge of what is valid. */
class LenientParser extends metered(Parser, TOKEN_BYTES) {
  get allowUsing(): boolean {
    return true;
  }

  get allowNewDotTarget(): boolean {
    return true;
  }

  declareName(): void {}
  checkLocalExport(): void {}
  raiseRecoverable(): void {}
}

/** Undefined if it is neither a script nor a module. */
export function parseProgram(text: string, check: CheckLimits): Node | undefined {
  const common = { ecmaVersion: 'latest', preserveParens: true, allowSuperOutsideMethod: true };
  for (const goal of [{}, { sourceType: 'module' }, { allowAwaitOutsideFunction: true }]) {
    try {
      const parser = Reflect.construct(LenientParser, [{ ...common, ...goal }, text]);
      return Object.assign(parser, { countWork: workCounter(check) }).parse();
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
    }
  }
  return undefined;
}

export const isFunction = ({ type }: Node): boolean => /Function(Declaration|Expression)$/.test(type);

/** A method starts at its name or its modifiers. */
export const startOfFunction = (node: Node, parent: Node): number =>
  parent.value === node && (parent.method || (parent.kind ?? 'init') !== 'init') ? parent.start : node.start;
