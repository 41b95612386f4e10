/** What the compressors of every platform have in common. */

export const MODES = [
  'Deflate',
  'Inflate',
  'Gzip',
  'Gunzip',
  'DeflateRaw',
  'InflateRaw',
  'Unzip',
  'BrotliCompress',
  'BrotliDecompress',
  'ZstdCompress',
  'ZstdDecompress',
] as const;
export type Mode = (typeof MODES)[number];

export interface CodecOptions {
  windowBits?: number | undefined;
  level?: number | undefined;
  memLevel?: number | undefined;
  strategy?: number | undefined;
  dictionary?: Uint8Array | undefined;
  params?: Record<string, number> | undefined;
  pledgedSrcSize?: number | undefined;
}
