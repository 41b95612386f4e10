// The engine's heap in V8's terms. It is one space, with buffers inside it and no machine code.

const engine = internalBinding('engine');

function getHeapStatistics() {
  const { used, reserved } = engine.heapUsage();
  const limit = engine.heapLimit();
  return {
    total_heap_size: reserved,
    total_heap_size_executable: 0,
    total_physical_size: reserved,
    total_available_size: limit - used,
    used_heap_size: used,
    heap_size_limit: limit,
    malloced_memory: 0,
    peak_malloced_memory: 0,
    does_zap_garbage: 0,
    number_of_native_contexts: 1,
    number_of_detached_contexts: 0,
    total_global_handles_size: 0,
    used_global_handles_size: 0,
    external_memory: 0,
  };
}

function getHeapSpaceStatistics() {
  const { used, reserved } = engine.heapUsage();
  const sizes = { space_size: reserved, space_used_size: used, space_available_size: reserved - used };
  return [{ space_name: 'old_space', ...sizes, physical_space_size: reserved }];
}

module.exports = { getHeapSpaceStatistics, getHeapStatistics };
