// The process that fills the cache of the engine's machine code.

import { readAsset } from '#platform/assets';
import { MachineCode } from './machine-code.ts';

new MachineCode().make(readAsset('engine.wasm'));
