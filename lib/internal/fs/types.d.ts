/** A path as the binding takes it. */
type FilePath = string | Uint8Array;

/** A name or contents, as the options asked for them. */
type TextOrBytes = string | Uint8Array;

type FileStats = Record<'dev' | 'ino' | 'mode' | 'size' | 'mtimeMs', number> &
  Record<'atime' | 'mtime', Date> &
  Record<'isFile' | 'isDirectory' | 'isSymbolicLink' | 'isSocket' | 'isFIFO', () => boolean> &
  Fields;

/** What `lib` itself calls of `fs`, which a script may have replaced. */
interface FileSystem extends Fields {
  ReadStream: new (path: unknown, options: unknown) => Stream;
  WriteStream: new (path: unknown, options: unknown) => Stream;
  realpath: Callable & { native?: Callable };
  realpathSync: Callable & { native?: Callable };
  appendFileSync(file: unknown, data: unknown, options?: object): void;
  closeSync(fd: number): void;
  createReadStream(path: unknown, options?: object): Stream;
  exists(path: unknown, callback: Callback): void;
  existsSync(path: unknown): boolean;
  fsync(fd: number, callback: Callback): void;
  fsyncSync(fd: number): void;
  globSync(patterns: string | string[], options?: object): string[];
  openSync(path: unknown, flags?: string): number;
  readdirSync(path: unknown, options: { withFileTypes: true }): { name: string; isDirectory(): boolean }[];
  readFileSync(file: unknown): Uint8Array<ArrayBuffer>;
  readFileSync(file: unknown, encoding: string): string;
  statSync(path: unknown): FileStats;
  statSync(path: unknown, options: object): FileStats | undefined;
  watch(path: unknown, optionsOrListener: object, listener?: Callable): Emitter & { close(): void };
  writeFileSync(file: unknown, data: unknown, options?: object): void;
}
