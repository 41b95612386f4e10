import { spawn } from 'node:child_process';
import { once } from 'node:events';
import WebSocket from 'ws';
import { COMMAND } from './cli.js';
import { projectWith } from './project.js';

/** Starts the command line in a folder of `files`, and waits until it says where it listens. */
export async function startInspected(context, files, args) {
  const folder = projectWith(context, files);
  const child = spawn(process.execPath, [...COMMAND, ...args], { cwd: folder });
  context.onTestFinished(() => child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (bytes) => (output[name] += bytes));
  const ended = once(child, 'close').then(([status]) => ({ status, ...output }));
  while (!/ws:\S+\n/.test(output.stderr)) {
    const isOver = await Promise.race([once(child.stderr, 'data').then(() => false), ended]);
    if (isOver) throw new Error(`It did not listen: ${output.stderr}`);
  }
  return { folder, child, ended, url: /ws:\S+/.exec(output.stderr)[0] };
}

/** A client of the DevTools protocol. `next` takes the earliest event of one of the names that has not been taken. */
export async function connect(url) {
  const socket = new WebSocket(url);
  const [answers, events] = [new Map(), []];
  socket.on('message', (text) => {
    const message = JSON.parse(text);
    if (message.method) events.push(message);
    else answers.get(message.id)(message);
  });
  await once(socket, 'open');
  return {
    socket,
    events,
    async send(method, params) {
      const id = answers.size + 1;
      socket.send(JSON.stringify({ id, method, params }));
      const { result, error } = await new Promise((resolve) => answers.set(id, resolve));
      if (error) throw Object.assign(new Error(error.message), error);
      return result;
    },
    async next(...methods) {
      const find = () => events.findIndex(({ method }) => methods.includes(method));
      while (find() < 0) await once(socket, 'message');
      return events.splice(find(), 1)[0].params;
    },
  };
}

/** Debugs the first of `files`, which is paused at its start. */
export async function debugging(context, files, flags = []) {
  const program = await startInspected(context, files, ['--inspect-brk=0', ...flags, Object.keys(files)[0]]);
  const client = await connect(program.url);
  for (const method of ['Runtime.enable', 'Debugger.enable', 'Runtime.runIfWaitingForDebugger'])
    await client.send(method);
  const session = {
    ...program,
    ...client,
    pause: await client.next('Debugger.paused'),
    /** The function and line of the next pause, or `end`. */
    async go(command, params) {
      await client.send(`Debugger.${command}`, params);
      session.pause = await client.next('Debugger.paused', 'Runtime.executionContextDestroyed');
      const [top] = session.pause.callFrames ?? [];
      return top ? `${top.functionName}:${top.location.lineNumber + 1}` : 'end';
    },
    /** Where it pauses if it is given `command` until it ends. */
    async trail(command) {
      const places = [];
      for (let place = await session.go(command); place !== 'end'; place = await session.go(command))
        places.push(place);
      return places.join(' ');
    },
    breakAt: (file, line, condition) =>
      client.send('Debugger.setBreakpointByUrl', { urlRegex: `${file}$`, lineNumber: line - 1, condition }),
    async evaluate(expression, frame = 0) {
      const { callFrameId } = session.pause.callFrames[frame];
      const { result, exceptionDetails } = await client.send('Debugger.evaluateOnCallFrame', {
        callFrameId,
        expression,
        returnByValue: true,
      });
      return exceptionDetails ? result.description.split('\n')[0] : result.value;
    },
    /** Each scope but the global one, as its type and its variables that are not objects. */
    async scopes(frame = 0) {
      const shown = session.pause.callFrames[frame].scopeChain.slice(0, -1).map(async ({ type, object }) => {
        const { result } = await client.send('Runtime.getProperties', {
          objectId: object.objectId,
          ownProperties: true,
        });
        const plain = result.filter(({ name, value }) => !value?.objectId && !name.startsWith('__'));
        return [type, Object.fromEntries(plain.map(({ name, value }) => [name, value?.value]))];
      });
      return Promise.all(shown);
    },
    finish() {
      client.socket.close();
      return program.ended;
    },
  };
  return session;
}
