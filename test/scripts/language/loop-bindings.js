// Each pass of a loop has its own bindings, however the pass before it ended.
const cases = {
  continue(keep) {
    for (let i = 0; i < 3; i++) {
      keep(() => i);
      continue;
    }
  },
  'continue without an update'(keep) {
    for (let i = 0; i++ < 3; ) {
      keep(() => i);
      continue;
    }
  },
  'continue without a test'(keep) {
    for (let i = 0; ; i++) {
      keep(() => i);
      if (i < 2) continue;
      break;
    }
  },
  'continue with a label'(keep) {
    outer: for (let i = 0; i < 3; i++) {
      keep(() => i);
      for (;;) continue outer;
    }
  },
  'continue in a switch'(keep) {
    for (let i = 0; i < 3; i++)
      switch (i % 2) {
        case 0:
          keep(() => i);
          continue;
        default:
          keep(() => i);
      }
  },
  'continue out of for-of'(keep) {
    outer: for (let i = 0; i < 3; i++)
      for (const x of [i]) {
        keep(() => i + x);
        continue outer;
      }
  },
  'continue through finally'(keep) {
    for (let i = 0; i < 3; i++)
      try {
        continue;
      } finally {
        keep(() => i);
      }
  },
  'closures in the head'(keep) {
    for (let i = 0; keep(() => i), i < 2; keep(() => i), i++) continue;
  },
  'a throw from the try block'(keep) {
    for (const text of ['{', '[', '1'])
      try {
        const item = text;
        keep(() => item);
        JSON.parse(text);
      } catch {}
  },
  'a throw from a nested block'(keep) {
    for (let i = 0; i < 3; )
      try {
        {
          let x = i++;
          keep(() => x);
          throw 1;
        }
      } catch {}
  },
  'a throw from for-of'(keep) {
    for (let n = 0; n < 3; n++)
      try {
        for (const x of [n]) {
          keep(() => x);
          throw 1;
        }
      } catch {}
  },
  'a throw from for'(keep) {
    for (let n = 0; n < 3; n++)
      try {
        for (let x = n; ; ) {
          keep(() => x);
          throw 1;
        }
      } catch {}
  },
  'a throw from a switch'(keep) {
    for (let n = 0; n < 3; n++)
      try {
        switch (0) {
          default:
            let x = n;
            keep(() => x);
            throw 1;
        }
      } catch {}
  },
  'a throw from with'(keep) {
    for (let n = 0; n < 3; n++)
      try {
        with ({ x: n }) {
          keep(() => x);
          throw 1;
        }
      } catch {}
  },
  'a throw from a class'(keep) {
    for (let n = 0; n < 3; n++)
      try {
        class A {
          static n = n;
          static {
            keep(() => A.n);
            throw 1;
          }
        }
      } catch {}
  },
  'a throw from catch'(keep) {
    for (let n = 0; n < 3; n++)
      try {
        throw n;
      } catch (e) {
        keep(() => e);
        throw e;
      } finally {
        continue;
      }
  },
  'a throw from finally'(keep) {
    for (let n = 0; n < 3; n++)
      try {
        try {
        } finally {
          const x = n;
          keep(() => x);
          throw 1;
        }
      } catch {}
  },
  'a return that finally overrides'(keep) {
    for (let n = 0; n < 3; n++)
      try {
        const x = n;
        keep(() => x);
        return;
      } finally {
        continue;
      }
  },
  'a block function'(keep) {
    for (let n = 0; n < 3; n++)
      try {
        const x = n;
        function f() {
          return x;
        }
        keep(f);
        throw 1;
      } catch {}
  },
  eval(keep) {
    for (let n = 0; n < 3; n++)
      try {
        const x = n;
        keep(eval('() => x'));
        throw 1;
      } catch {}
  },
  'a generator'(keep) {
    const run = (function* () {
      for (let n = 0; n < 3; n++)
        try {
          const x = n;
          keep(() => x);
          yield;
        } catch {}
    })();
    run.next();
    while (!run.throw(1).done);
  },
  'a catch pattern starts unset'(keep) {
    try {
      try {
        throw {};
      } catch ({ a = b, b }) {}
    } catch (error) {
      keep(() => error.name);
    }
  },
};
for (const [name, run] of Object.entries(cases)) {
  const kept = [];
  run((closure) => kept.push(closure));
  console.log(name, kept.map((closure) => closure()).join());
}

(async () => {
  const jobs = [];
  for (let i = 0; i < 3; i++) {
    jobs.push(Promise.resolve().then(() => i));
    continue;
  }
  for await (const n of [3, 4])
    try {
      const x = n;
      jobs.push(Promise.resolve().then(() => () => x));
      await Promise.reject();
    } catch {}
  console.log((await Promise.all(jobs)).map((value) => (typeof value === 'function' ? value() : value)).join());
})();
