/** A bridge to the host's `crypto`, which checks the arguments and words the errors. */

import type { Budget } from '../runtime/core/budget.ts';
import { t } from '../runtime/core/codecs.ts';
import { asHalt, type Coded, codedError, errorData } from '../runtime/core/errors.ts';
import { Holding } from '../runtime/core/holding.ts';
import { hostCrypto } from '../runtime/platform/native.ts';
import { afford, type Cost, isLimited, isTimed } from './afford.ts';
import {
  CERTIFICATE_MEMBERS,
  FUNCTIONS,
  type FunctionName,
  KEY_MEMBERS,
  OBJECTS,
  type ObjectKind,
  type ObjectMaker,
  pooledFormOf,
} from './crypto/allowed.ts';
import { admitCertificateKey, isKnownCurve, UNSUITABLE_KEY } from './crypto/keys.ts';
import { argumentsOfFunction, argumentsOfMember } from './crypto/signatures.ts';
import { pack, unpack } from './crypto/values.ts';
import { type Env, op } from './env.ts';

const OBJECT_BYTES = 4096;
/** Members that leave their object as it was. */
const READING_MEMBER = /^(get|computeSecret|verifyError)/;

/** It keeps at most what it was made or set with. */
class HostObject extends Holding {
  readonly target: object;
  readonly members: ReturnType<ObjectKind['members']>;

  constructor(budget: Budget, target: object, members: HostObject['members']) {
    super(budget, OBJECT_BYTES);
    this.target = target;
    this.members = members;
  }
}

const sizeOf = (args: unknown[]): number =>
  args.reduce((sum: number, argument) => sum + hostCrypto.toBytes(argument).length, 0);

const missingFromHost = (api: string): Error =>
  codedError(Error, 'ERR_MINIRT_UNSUPPORTED', `${api} is not supported by this host: run minirt on a later Node`);

/** Lets a call go ahead if the guest can pay for it. */
function payFor(env: Env, estimate: (...args: any[]) => Cost, args: unknown[]): Cost {
  const cost = isLimited(env.budget) ? estimate(...args) : {};
  afford(env.budget, cost);
  return cost;
}

function prepare(env: Env, name: FunctionName, packed: unknown[]): [args: unknown[], cost: Cost] {
  if (!hostCrypto.has(name)) throw missingFromHost(`crypto.${name.replace(/Sync$/, '')}`);
  const given = unpack(env, packed);
  const cost = payFor(env, FUNCTIONS[name], given);
  return [argumentsOfFunction(name, given), cost];
}

function attempt(work: () => unknown): [error: unknown, result?: unknown] {
  try {
    return [null, pack(work())];
  } catch (error) {
    if (asHalt(error)) throw error;
    return [error];
  }
}

/**
 * A job on the thread pool cannot be stopped or timed, and could outlive its guest. So a guest with a time limit does
 * the work on its own clock, and only hears of it later.
 */
function start(env: Env, name: FunctionName, packed: unknown[]): number {
  const pooledForm = isTimed(env.budget) || env.world.isRecorded ? undefined : pooledFormOf(name);
  env.budget.charge(OBJECT_BYTES);
  const id = env.resources.add({ close: () => env.budget.refund(OBJECT_BYTES) });
  const report = ([error, result]: ReturnType<typeof attempt>) => env.emit(id, error && errorData(error), result);
  try {
    const [args, cost] = prepare(env, name, packed);
    if (pooledForm === undefined) {
      const outcome = attempt(() => hostCrypto.call(name, args));
      // Node throws for a bad argument, and keeps the callback for a failure of the work.
      if (outcome[0] instanceof TypeError || outcome[0] instanceof RangeError) throw outcome[0];
      report(outcome);
    } else {
      const bytes = isLimited(env.budget) ? (cost.bytes ?? 0) + sizeOf(args) * 2 : 0;
      hostCrypto.start(pooledForm, args, (error, first, second) => {
        env.budget.refund(bytes);
        const result = name === 'generateKeyPairSync' ? { publicKey: first, privateKey: second } : first;
        env.guard(() => report(error ? [error] : attempt(() => result)));
      });
      env.budget.refund(-bytes);
    }
  } catch (error) {
    if ((error as Coded).code !== UNSUITABLE_KEY) {
      env.resources.close(id);
      throw error;
    }
    report([error]);
  }
  env.resources.keepAlive(id, true);
  return id;
}

function useMember(api: string, target: object, member: string, args: unknown[]): unknown {
  if (!(member in target)) throw missingFromHost(`${api}.${member}`);
  const result = hostCrypto.use(target, member, argumentsOfMember(target, member, args));
  return result === target ? undefined : pack(result);
}

const functionName = t.oneOf(...(Object.keys(FUNCTIONS) as FunctionName[]));
const objectMaker = t.oneOf(...(Object.keys(OBJECTS) as ObjectMaker[]));
const values = t.array(t.data());

export const crypto = {
  has: op.reads([functionName], t.boolean, (_, name) => hostCrypto.has(name)),
  call: op.reads([functionName, values], t.data(), (env, name, packed) => {
    const result = hostCrypto.call(name, prepare(env, name, packed)[0]);
    return name === 'getCurves' ? (result as string[]).filter(isKnownCurve) : pack(result);
  }),
  /** Returns a resource that emits the error or the result. */
  start: op.reads([functionName, values], t.uint32, start),

  create: op.reads([objectMaker, values], t.uint32, (env, maker, packed) => {
    const kind: ObjectKind = OBJECTS[maker];
    const given = unpack(env, packed);
    payFor(env, kind.create, given);
    const args = argumentsOfFunction(maker, given);
    const object = new HostObject(env.budget, hostCrypto.call(maker, args) as object, kind.members(...args));
    object.grow(sizeOf(args) * 2);
    return env.resources.add(object);
  }),
  use: op.reads([t.uint32, t.string, values], t.data(), (env, id, member, packed) => {
    const object = env.resources.get(id, HostObject, !READING_MEMBER.test(member));
    const estimate = Object.hasOwn(object.members, member) ? object.members[member] : undefined;
    if (estimate === undefined) throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', 'No such member');
    const args = unpack(env, packed);
    payFor(env, estimate, args);
    if (member.endsWith('Key')) object.grow(sizeOf(args) * 4);
    return useMember('crypto', object.target, member, args);
  }),

  useKey: op.reads([t.data(), t.oneOf(...KEY_MEMBERS), values], t.data(), (env, key, member, packed) => {
    const [target, ...args] = unpack(env, [key, ...packed]);
    if (!hostCrypto.isKey(target))
      throw codedError(TypeError, 'ERR_INVALID_THIS', 'Value of "this" must be of type KeyObject');
    return useMember('KeyObject', target, member, args);
  }),
  /** `source` is whatever the constructor of X509Certificate takes, or a marked certificate. */
  useCertificate: op.reads(
    [t.data<any>(), t.oneOf(...CERTIFICATE_MEMBERS), values],
    t.data(),
    (env, source, member, packed) => {
      const [given, ...args] = unpack(env, [source, ...packed]);
      const target = source?.$minirt === 'certificate' ? given : hostCrypto.readCertificate(given);
      if (/^(toLegacyObject|checkPrivateKey)$/.test(member)) admitCertificateKey(target as object);
      return useMember('X509Certificate', target, member, args);
    },
  ),
};
