const { AsyncLocalStorage } = require('node:async_hooks');
const { execFile } = require('node:child_process');
const fs = require('node:fs');

const storage = new AsyncLocalStorage();
const schedulers = {
  nextTick: process.nextTick,
  queueMicrotask,
  setTimeout,
  setImmediate,
  then: (callback) => Promise.resolve().then(callback),
  catch: (callback) => Promise.reject().catch(callback),
  readFile: (callback) => fs.readFile(__filename, callback),
  stream: (callback) => fs.createReadStream(__filename).resume().on('close', callback),
  execFile: (callback) => execFile('true', callback),
};
const seen = Object.entries(schedulers).map(
  ([name, schedule]) => new Promise((resolve) => storage.run(name, schedule, () => resolve(storage.getStore()))),
);
Promise.all(seen).then((stores) => console.log(stores.join(), storage.getStore()));
