import type * as node from '../node/tls.ts';
import { needsMachine } from './machine.ts';

export type { ChooseContext, Handshake, HostContext, HostSecureSocket } from '../node/tls.ts';

const tls = needsMachine('tls');

export const secure: typeof node.secure = tls;
export const peerChain: typeof node.peerChain = tls;
export const streamPair: typeof node.streamPair = tls;
export {
  tls as certificateOfArchive,
  tls as cipherNames,
  tls as createContext,
  tls as decryptKey,
  tls as defaultCiphers,
  tls as distrustOf,
  tls as identityFault,
  tls as rootCertificates,
};
