/** A server's side of the framing of RFC 6455, for messages of text. */
import type { Duplex } from 'node:stream';

const Opcode = { text: 1, close: 8, ping: 9, pong: 10 };
const LAST = 0x80;
const MASKED = 0x80;
const LONGEST_HEAD = 14;
const MAX_MESSAGE_BYTES = 128 << 20;

function frame(opcode: number, payload: Buffer): Buffer {
  const { length } = payload;
  const head = Buffer.alloc(length < 126 ? 2 : length < 65536 ? 4 : 10);
  head[0] = LAST | opcode;
  head[1] = length < 126 ? length : length < 65536 ? 126 : 127;
  if (head.length > 2) head.writeUIntBE(length, head.length === 4 ? 2 : 4, head.length === 4 ? 2 : 6);
  return Buffer.concat([head, payload]);
}

export const textFrame = (text: string): Buffer => frame(Opcode.text, Buffer.from(text));
export const closingFrame = (): Buffer => frame(Opcode.close, Buffer.alloc(0));

/** Drops a client that breaks the rules. */
export function readMessages(socket: Duplex, onMessage: (text: string) => void): void {
  let chunks: Buffer[] = [];
  let [buffered, needed] = [0, 2];
  let parts: Buffer[] = [];
  let partBytes = 0;
  socket.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    buffered += chunk.length;
    while (buffered >= needed && socket.writable) {
      const bytes = chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks);
      chunks = [bytes];
      const head = Buffer.concat([bytes], LONGEST_HEAD);
      const [first = 0, second = 0] = head;
      const short = second & 0x7f;
      const length = short < 126 ? short : short === 126 ? head.readUInt16BE(2) : Number(head.readBigUInt64BE(2));
      const start = short < 126 ? 6 : short === 126 ? 8 : 14;
      if (!(second & MASKED) || partBytes + length > MAX_MESSAGE_BYTES) return void socket.destroy();
      needed = buffered < start ? start : start + length;
      if (buffered < needed) return;
      const payload = Buffer.from(
        bytes.subarray(start, needed).map((byte, at) => byte ^ (head[start - 4 + (at & 3)] as number)),
      );
      chunks = [bytes.subarray(needed)];
      buffered -= needed;
      needed = 2;
      const opcode = first & 15;
      if (opcode === Opcode.close) socket.end(closingFrame());
      else if (opcode === Opcode.ping) socket.write(frame(Opcode.pong, payload));
      else if (opcode !== Opcode.pong) {
        partBytes += length;
        parts.push(payload);
        if (!(first & LAST)) continue;
        onMessage(Buffer.concat(parts).toString());
        [parts, partBytes] = [[], 0];
      }
    }
  });
}
