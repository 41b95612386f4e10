/** Guests that never finish. `never` is a host function whose promise never settles. */
export const SPINS = {
  'a loop': 'for (;;);',
  'a loop with a huge body': 'Function("let n = 0; for (;;) {" + "n ^= 1;".repeat(5000) + "}")()',
  'a long chain of prototypes': 'let o = {}; for (let i = 0; i < 1e4; i++) o = Object.create(o); for (;;) o.x',
  'a loop that catches': 'for (;;) try { for (;;); } catch {} finally { continue; }',
  'endless microtasks': 'for (;;) await 0',
  'a promise chain that retries': '(function again() { Promise.resolve().then(() => { for (;;); }).catch(again); })()',
  'endless ticks': '(function again() { process.nextTick(again); })()',
  'endless immediates': '(function again() { setImmediate(again); })()',
  'an interval': 'void setInterval(() => {}, 1)',
  'a long timer': 'void setTimeout(() => {}, 1e9)',
  'a loop in a promise executor': 'for (;;) new Promise(() => { for (;;); })',
  'a catastrophic regular expression': '/(a+)+$/.test("a".repeat(60) + "b")',
  'default sorts': 'const a = Array.from({ length: 1e5 }, (_, i) => i); for (;;) a.sort().reverse()',
  'typed sorts': 'const a = new Float64Array(2e7); for (;;) a.sort()',
  'BigInt powers': 'for (;;) (7n ** 300000n).toString()',
  'a string search': 'for (const run = "a".repeat(1e6); ; ) run.repeat(20).indexOf(run + "b" + run)',
  'a sparse array': 'Array.prototype.indexOf.call({ length: 2 ** 50 }, 1)',
  'a sparse forEach': 'new Array(2 ** 32 - 1).forEach(() => {})',
  'bulk copies': 'const a = new Uint8Array(5e7); for (;;) a.copyWithin(1, 0)',
  'host encodings': 'const a = Buffer.alloc(1e7); for (;;) a.toString("hex")',
  'a getter in the result': '({ get a() { for (;;); } })',
  'a proxy in the result': '[new Proxy({}, { ownKeys() { for (;;); } })]',
  'a getter in a thrown error': 'throw Object.defineProperty(new Error(), "message", { get() { for (;;); } })',
  'an exit listener': 'process.on("exit", () => { for (;;); }); 1',
  'a host promise that never settles': 'await never()',
};

/** Guests that want more memory than any limit. */
export const HOGS = {
  'one large buffer': 'try { new ArrayBuffer(1e9); } catch {}',
  'many buffers': 'const a = []; for (;;) a.push(Buffer.alloc(1 << 20))',
  'small objects': 'let list; for (;;) try { list = { list }; } catch {}',
  strings: 'const a = []; for (let i = 0; ; i++) a.push("x".repeat(1000) + i)',
  'a Map': 'const map = new Map(); for (let i = 0; ; i++) map.set(i, i)',
  timers: 'for (;;) setTimeout(() => {}, 1e6)',
  'in-memory files':
    'const data = Buffer.alloc(1 << 20); for (let i = 0; ; i++) require("fs").writeFileSync("/tmp/" + i, data)',
  'queued writes':
    'const data = Buffer.alloc(1 << 20); for (let i = 0; ; i++) require("fs").writeFile("/tmp/" + i, data, () => {})',
  'arguments that the host holds': 'const data = Buffer.alloc(1 << 20); for (;;) never(data)',
  'a string that expands when copied': 'Array(1e5).fill("x".repeat(1e6))',
  'a rope that expands when copied': 'let text = "x".repeat(1e4); for (let i = 0; i < 15; i++) text += text; text',
  'keys that expand when copied':
    'const key = "k".repeat(1e6); Array.from({ length: 1e3 }, (_, i) => ({ ["a" + i]: 1, [key]: 1 }))',
};
