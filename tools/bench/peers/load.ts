/** The peers are installed in this folder, apart from minirt's own dependencies, so only a file here can load them. */
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const PEERS = fileURLToPath(new URL('.', import.meta.url));

export function installPeers(): void {
  if (!existsSync(`${PEERS}node_modules/.package-lock.json`)) execSync('npm ci', { cwd: PEERS, stdio: 'inherit' });
}

export const loadPeer = (name: string): Promise<any> => import(name);
export const peerFile = (specifier: string): string => fileURLToPath(import.meta.resolve(specifier));
