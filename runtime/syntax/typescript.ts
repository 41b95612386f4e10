/** The entry of a chunk that loads with the first TypeScript. */
import { tsPlugin } from '@sveltejs/acorn-typescript';
import { getLineInfo, Parser } from 'acorn';
import { eraseTypes, type Node, NotErasable } from './erase.ts';

export interface Stripped {
  code?: string;
  /** Its line and column count from 1. */
  problem?: { message: string; isUnsupported: boolean; line: number; column: number };
}

const TOKENS_PER_CHECK = 1024;

// Acorn's declarations leave out the methods that plugins override.
const TypeScriptParser: any = Parser.extend(tsPlugin() as never);

/** Parses for the shape alone. The engine checks scopes and the rules of modules once the types are gone. */
class ShapeParser extends TypeScriptParser {
  tokenCount = 0;
  checkTime = (): void => {};

  nextToken(): void {
    // Backtracking can take time out of all proportion to the text.
    if (++this.tokenCount % TOKENS_PER_CHECK === 0) this.checkTime();
    super.nextToken();
  }

  declareName(): void {}
  checkLocalExport(): void {}
  checkExport(): void {}
  raiseRecoverable(): void {}
}

function parse(source: string, checkTime: () => void): Node {
  const options = {
    ecmaVersion: 'latest',
    sourceType: 'module',
    locations: true,
    preserveParens: true,
    allowReturnOutsideFunction: true,
    checkPrivateFields: false,
  };
  const parser = new (ShapeParser as any)(options, source);
  return Object.assign(parser, { checkTime, strict: false }).parse();
}

/** `checkTime` ends the work by throwing. */
export function stripTypes(source: string, checkTime: () => void): Stripped {
  try {
    return { code: eraseTypes(source, parse(source, checkTime)) };
  } catch (error) {
    const isUnsupported = error instanceof NotErasable;
    if (!(isUnsupported || error instanceof SyntaxError || error instanceof RangeError)) throw error;
    const { line, column } = getLineInfo(source, (error as { pos?: number }).pos ?? 0);
    const message = error instanceof RangeError ? 'The source nests too deeply' : error.message.replace(/ \(\d+:\d+\)$/, '');
    return { problem: { message, isUnsupported, line, column: column + 1 } };
  }
}
