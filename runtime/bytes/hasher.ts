export const DIGEST_ENCODINGS = ['hex', 'base64', 'base64url'] as const;
export type DigestEncoding = (typeof DIGEST_ENCODINGS)[number];

export interface HashSpec {
  algorithm: string;
  /** Makes it an HMAC. */
  key: string | Uint8Array | undefined;
  outputLength: number | undefined;
}

/** A hash in progress, as a platform supplies it. Text is UTF-8. */
export interface Hasher {
  update(data: string | Uint8Array): void;
  digest(encoding: DigestEncoding | undefined): string | Uint8Array;
  copy(outputLength: number | undefined): Hasher;
}
