/**
 * The engine trusts bytecode, so whoever can write to the compile cache can run anything as the user. Its folder always
 * has this name, and a guest with limited rights can neither enter nor make a real folder of this name, anywhere. That
 * holds wherever another process keeps its cache, and whatever a guest does to the folders above it.
 */
export const COMPILE_CACHE_FOLDER = 'minirt-compile-cache';

const IN_FOLDER = /* @__PURE__ */ new RegExp(`/${COMPILE_CACHE_FOLDER}(/|$)`, 'iu');

/** Some file systems ignore case, and some ignore invisible characters. */
export const isInCompileCache = (hostPath: string): boolean => IN_FOLDER.test(hostPath.replace(/\p{Cf}/gu, ''));
