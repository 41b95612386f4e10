/** What bindings may use of the real machine. An op that does so `reads` or `acts`. */
export { followNativeWork, isExternal, type NativeWork, openAddon } from '#platform/addons';
export { type Channel, type OnChannelEvent, openChannel, type PassedHandle } from '#platform/channel';
export { HAS_PROCESS_GROUPS, type HostChild, killFamily, neutralFolder, spawn, spawnSync } from '#platform/children';
export { type HostDatagrams, openDatagrams } from '#platform/datagrams';
export { askNameServers, systemLookupService, systemNameServers } from '#platform/dns';
export { HttpClient } from '#platform/fetch';
export { openInspectorPort } from '#platform/inspector';
export {
  connectPath,
  connectTcp,
  type HostServer,
  type HostSocket,
  type HostStream,
  http2Constants,
  listen,
  socketOn,
} from '#platform/net';
export { hostSystem } from '#platform/os';
export { hostProcess, parentChannel, replaceProcess, sendSignal, setId, watchSignal } from '#platform/process';
export { block, soon } from '#platform/scheduler';
export { type Input, kindOfDescriptor, openInput, terminalSize } from '#platform/stdio';
