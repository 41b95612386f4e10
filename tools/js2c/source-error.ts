import type { Node } from 'acorn';

/** A fault in a module of `lib`. js2c adds the file's name. */
export class SourceError extends Error {
  readonly line: number | undefined;

  constructor(message: string, node: Node) {
    super(message);
    this.line = node.loc?.start.line;
  }
}
