/** Says where a guest was when a limit ended it. */
import type { StackFrame } from '../engine/engine.ts';
import type { Guest } from '../guest/guest.ts';

const FRAMES_READ = 64;
const FRAMES_SHOWN = 10;
const LONGEST_FRAME = 1000;

const isOwn = ({ file }: StackFrame): boolean => file !== undefined && !file.startsWith('node:');

function textOf({ typeName, functionName, file, line, column, isAwaiting, isConstructor }: StackFrame): string {
  const place = `${file}:${line}:${column}`;
  const name = typeName ? `${typeName}.${functionName || '<anonymous>'}` : functionName;
  const text = name ? `${isConstructor ? 'new ' : ''}${name} (${place})` : place;
  return `    at ${isAwaiting ? 'async ' : ''}${text.slice(-LONGEST_FRAME)}`;
}

function reasonToWait({ loop, resources }: Guest): string | undefined {
  if (loop.state.timerKeepsAlive) return 'a timer';
  if (resources.keptAliveToEnd) return 'an open server, socket, watcher or worker';
  return loop.awaitsMessage ? 'a host function' : undefined;
}

/** The engine must not have been used since. */
export function stackOfLimit(guest: Guest, reason: Error & { code: string }): string {
  const { reflection } = guest.engine;
  const lines = [`Error: ${reason.message}`];
  try {
    const running = reflection.haltedFrames(FRAMES_READ).filter(isOwn);
    const frames = running.length > 0 ? running : reflection.waitingFrames(FRAMES_SHOWN).filter(isOwn);
    lines.push(...frames.slice(0, FRAMES_SHOWN).map(textOf));
    const cause = running.length === 0 && reason.code === 'ERR_MINIRT_TIME_LIMIT' && reasonToWait(guest);
    if (cause) lines.push('', `It was waiting for ${cause}.`);
  } catch {
    // The heap is damaged, or the limit has struck again. The message is all that can be said.
  }
  return lines.join('\n');
}
