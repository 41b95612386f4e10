/**
 * An episode runs one of `test/scripts`, so that real files, sockets, keys and sessions exist. Around the calls that `lib`
 * makes for it, the guest makes those same calls slightly wrong. It also tries ops from the whole registry.
 */
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { inspect } from 'node:util';
import { ops } from '../../builtins/registry.ts';
import { disposed } from '../../runtime/core/errors.ts';
import { NO_GRANTS } from '../../runtime/policy/grants.ts';
import { library, restoredEngine } from '../support/engines.js';
import { Mutator } from './mutate.js';
import { WatchedGuest } from './watched-guest.js';

const SCRIPTS = 'test/scripts';
const SECRET = 'what lies outside the mount';
const SHORTLY = { depth: 5, maxStringLength: 100, maxArrayLength: 20, breakLength: Infinity };
const MUTANTS_PER_CALL = 48;
const OPS_PER_SWEEP = 32;
const MAX_CASES = 4000;
/** In all, and spent waiting. A busy machine stretches only the first. */
const MAX_MS = 5000;
const MAX_IDLE_MS = 100;
/** Every script calls these, and goes no further once they have been abused. */
const START_UP = /^(loader|engine|compiler|loop|process|stdio)\./;

let corpus;
let usedEngine;

/** The files of each folder of scripts, by guest path. */
function readCorpus() {
  const folders = readdirSync(SCRIPTS, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return folders.flatMap(({ name }) => {
    const paths = readdirSync(join(SCRIPTS, name), { recursive: true }).filter((path) => /\.(?!txt)\w+$/.test(path));
    const read = (path) => [`/app/${path.replaceAll(sep, '/')}`, readFileSync(join(SCRIPTS, name, path))];
    const files = Object.fromEntries(paths.sort().map(read));
    const scripts = Object.keys(files).filter((path) => /^\/app\/[^/]+\.[cm]?[jt]s$/.test(path));
    // These reach the host's native code, where a fault costs the most.
    const weight = /crypto|net|fetch|fs|zlib/.test(name) ? 4 : 1;
    return Array(weight)
      .fill(scripts.map((script) => ({ folder: name, script, files })))
      .flat();
  });
}

/** A folder to mount, with a secret on every level above it that the fuzzer's paths could climb to. */
function makeScratch(folder) {
  const levels = ['', 'a', 'a/b', 'a/b/c'].map((level) => join(folder, 'scratch', level));
  const mount = join(levels.at(-1), 'mount');
  rmSync(levels[0], { recursive: true, force: true });
  mkdirSync(mount, { recursive: true });
  for (const level of levels) writeFileSync(join(level, 'secret.txt'), SECRET);
  const isIntact = (level) =>
    readdirSync(level).length === 2 && readFileSync(join(level, 'secret.txt'), 'utf8') === SECRET;
  return { mount, isIntact: () => levels.every(isIntact) };
}

/** An argument as a guest could pass it again. Bytes may be a window on its memory. */
const kept = (value) => (value instanceof Uint8Array ? new Uint8Array(value) : value);

/** A link is the one way in which a broken check could lead further than the scratch folder. */
const leadsFar = (op, [target]) =>
  op.name === 'fs.symlink' && (typeof target !== 'string' || /^\/|(\.\..*){3}/.test(target));

export async function opsEpisode({ random, folder, counts, find, beginCase }) {
  const { below, pick } = random;
  corpus ??= readCorpus();
  const { script, files, folder: area } = pick(corpus);
  const scratch = below(4) === 0 ? makeScratch(folder) : undefined;
  const mutator = new Mutator(random);
  let onEnd;
  const ended = new Promise((resolve) => {
    onEnd = resolve;
  });
  const guest = new WatchedGuest(restoredEngine(usedEngine), library, {
    script,
    find,
    grants: { ...NO_GRANTS, net: ['127.0.0.1', 'localhost', 'listen:127.0.0.1'] },
    fileSystem: { kind: 'sandbox', files, mounts: scratch && { '/tmp': { from: scratch.mount, write: true } } },
    onIdle: () => (isSwept ? guest.end(disposed()) : sweep()),
    onEnd,
  });
  guest.secrets.push(folder, SECRET);

  function attempt(op, args, isAsync) {
    if (counts.cases.ops >= MAX_CASES || (scratch !== undefined && leadsFar(op, args))) return;
    beginCase(() => `${area}${script}: ${op.name}${isAsync ? ' async' : ''} ${inspect(args, SHORTLY)}`);
    counts.ops[op.name] ??= { tried: 0, succeeded: 0 };
    counts.ops[op.name].tried++;
    counts.ops[op.name].succeeded += Number(guest.callOp(op, args, isAsync));
  }

  const history = [];
  const turns = new Map();
  function mutate({ op, args, isAsync }) {
    const changed = args.map((arg) => (arg?.isGuestValue ? mutator.guestValue() : arg));
    for (let changes = pick([0, 1, 1, 1, 1, 2]); changes > 0 && args.length > 0; changes--) {
      const place = below(args.length);
      changed[place] = below(6) === 0 ? mutator.fitting(op.args[place]) : mutator.change(changed[place]);
    }
    attempt(op, changed, below(8) === 0 ? !isAsync : isAsync);
  }

  guest.onAnswer = (answer) => mutator.learn(kept(answer));
  guest.onCall = (op, given, request, moment) => {
    // An op that serves many functions is named by its first word.
    const word = given.slice(0, 2).find((arg) => typeof arg === 'string' && /^\w{1,24}$/.test(arg));
    const key = `${op.name} ${word} ${moment}`;
    const turn = (turns.get(key) ?? 0) + 1;
    turns.set(key, turn);
    if ((turn & (turn - 1)) !== 0 || below(START_UP.test(op.name) ? 60 : 2) !== 0) return;
    const call = { op, args: given.map(kept), isAsync: request !== 0 };
    mutator.learn(call.args);
    for (let round = 0; round < MUTANTS_PER_CALL; round++) mutate(round % 4 === 3 ? (pick(history) ?? call) : call);
    if (!START_UP.test(op.name)) history.push(call);
  };

  let isSwept = false;
  function sweep() {
    if (isSwept) return;
    isSwept = true;
    guest.loop.post(() => {});
    for (let index = 0; index < OPS_PER_SWEEP; index++) {
      const op = pick(ops);
      for (let round = 0; round < 8; round++) {
        const args = op.args.map((codec) => (below(12) === 0 ? mutator.guestValue() : mutator.fitting(codec)));
        attempt(op, args, op.run === undefined || below(4) === 0);
      }
    }
  }

  guest.runTurn(() => guest.start('run_file'));
  setTimeout(() => guest.runTurn(sweep), pick([0, 5, 40]));
  const start = performance.eventLoopUtilization();
  const timer = setInterval(() => {
    const { idle, active } = performance.eventLoopUtilization(start);
    if (idle > MAX_IDLE_MS || idle + active > MAX_MS) guest.end(disposed());
  }, 25);
  await ended;
  clearInterval(timer);
  guest.judgeEnding(counts.endings);
  usedEngine = guest.engine.hasGrown ? undefined : guest.engine;
  if (scratch?.isIntact() === false) find('a guest changed something outside its mount');
}
