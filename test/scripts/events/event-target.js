const target = new EventTarget();
const controller = new AbortController();
const late = () => console.log('removed during dispatch');
target.addEventListener('save', (event) => console.log('once', event.detail, event.eventPhase), { once: true });
target.addEventListener('save', { handleEvent: (event) => event.preventDefault() }, { signal: controller.signal });
target.addEventListener('save', () => target.removeEventListener('save', late));
target.addEventListener('save', late);
target.addEventListener('save', (event) => event.detail === 2 && event.stopImmediatePropagation());
target.addEventListener('save', (event) => console.log('last', event.defaultPrevented));

const save = (detail) => target.dispatchEvent(new CustomEvent('save', { detail, cancelable: true }));
console.log(save(1));
controller.abort();
console.log(save(2), save(3));
