import { Runtime } from '../../../runtime/engine/layout.ts';
import type { Symbols } from '../naming.ts';

export const symbols: Symbols = {
  __wasm_call_ctors: { type: 'v', calls: 'malloc' },
  emscripten_date_now: { type: 'd' },
  emscripten_resize_heap: { calledBy: 'sbrk' },
  environ_sizes_get: { in: ['__wasm_call_ctors', '(br_if ? (call ?it'] },
  QTS_bjson_decode: { exported: true },
  QTS_bjson_encode: { exported: true },
  QTS_ExecutePendingJob: { exported: true },
  qts_host_interrupt_handler: { calledBy: 'qts_interrupt_handler' },
  qts_interrupt_handler: {
    in: ['QTS_RuntimeEnableInterruptHandler', `(i32.store offset=${Runtime.interruptHandler} * (i32.const ?it))`],
  },
  QTS_NewContext: { exported: true },
  QTS_NewRuntime: { exported: true },
  QTS_RuntimeEnableInterruptHandler: { exported: true },
};
