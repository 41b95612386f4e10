const { AsyncLocalStorage, AsyncResource } = require('node:async_hooks');

const user = new AsyncLocalStorage({ name: 'user', defaultValue: 'nobody' });
const trace = new AsyncLocalStorage();
const show = (label) => console.log(label, user.getStore(), trace.getStore());

const [restore, bound, resource] = user.run('ada', () =>
  trace.run(7, () => {
    show('nested');
    user.exit(show, 'exited');
    return [AsyncLocalStorage.snapshot(), AsyncLocalStorage.bind(show), new AsyncResource('Job')];
  }),
);
show(user.name);
restore(show, 'snapshot');
bound('bound');
resource.runInAsyncScope(show, null, 'resource');
setImmediate(() => trace.enterWith(8));
setImmediate(show, 'after a callback that entered');
