/** What bindings may use of the host's native code. It computes, and opens nothing. */
export { readAsset } from '#platform/assets';
export { loadChunk } from '#platform/chunks';
export { hostCrypto } from '#platform/crypto';
export * as hostText from '#platform/encoding';
export { byteLength, decode } from '#platform/encoding';
export { createHasher, hashNames } from '#platform/hash';
export * as hostTls from '#platform/tls';
export { createContext, decryptKey, type HostContext } from '#platform/tls';
export { domainToASCII, domainToUnicode } from '#platform/url';
export { constants, crc32, NativeCodec } from '#platform/zlib';
