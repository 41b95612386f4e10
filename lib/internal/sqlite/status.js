/** SQLite's result codes. */
const Status = {
  ok: 0,
  error: 1,
  abort: 4,
  busy: 5,
  readOnly: 8,
  io: 10,
  notFound: 12,
  full: 13,
  cannotOpen: 14,
  row: 100,
  done: 101,
  busyRecovering: 261,
  ioRead: 266,
  ioShortRead: 522,
  ioWrite: 778,
  ioSync: 1034,
  ioDelete: 2570,
  ioLock: 3850,
  ioDeleteMissing: 5898,
};

module.exports = { Status };
