const grpc = require('@grpc/grpc-js');

const codecs = {
  requestSerialize: Buffer.from,
  requestDeserialize: String,
  responseSerialize: Buffer.from,
  responseDeserialize: String,
};
const service = { spell: { path: '/Words/Spell', requestStream: false, responseStream: true, ...codecs } };
const server = new grpc.Server();
server.addService(service, {
  spell(call) {
    for (const letter of call.request) call.write(letter);
    call.end();
  },
});
server.bindAsync('127.0.0.1:0', grpc.ServerCredentials.createInsecure(), async (_, port) => {
  const client = new (grpc.makeClientConstructor(service, 'Words'))(
    `127.0.0.1:${port}`,
    grpc.credentials.createInsecure(),
  );
  console.log(await client.spell('word').toArray());
  client.close();
  server.forceShutdown();
});
