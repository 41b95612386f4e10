const { createHistogram } = require('node:perf_hooks');

new PerformanceObserver((list, observer) => {
  console.log(list.getEntries().map(({ entryType, name }) => `${entryType} ${name}`));
  observer.disconnect();
}).observe({ entryTypes: ['mark', 'measure'] });
performance.mark('start', { startTime: 10, detail: { step: 1 } });
performance.mark('end', { startTime: 25 });
console.log(performance.measure('span', 'start', 'end').duration, performance.getEntriesByName('start')[0].detail);
performance.clearMarks('start');
console.log(performance.getEntriesByType('mark').length);

const histogram = createHistogram();
for (let value = 1; value <= 100; value++) histogram.record(value);
console.log(histogram.min, histogram.max, histogram.mean, histogram.percentile(90));
