const threads = require('worker_threads');
console.log(threads.isMainThread, threads.threadId, threads.parentPort, threads.workerData);
threads.setEnvironmentData('key', 1);
console.log(threads.getEnvironmentData('key'), threads.MessageChannel === MessageChannel);
