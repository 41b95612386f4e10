import { computed, createSSRApp, reactive } from 'vue';
import { compileScript, parse } from 'vue/compiler-sfc';
import { renderToString } from 'vue/server-renderer';

const items = reactive(['a', '<b>']);
const setup = () => ({ items, count: computed(() => items.length) });
console.log(
  await renderToString(
    createSSRApp({ setup, template: '<ul :title="count"><li v-for="i in items">{{ i }}</li></ul>' }),
  ),
);
const { descriptor } = parse(
  '<script setup lang="ts">defineProps<{ n: number }>()</script><template><p v-if="n">{{ n }}</p></template>',
);
console.log(compileScript(descriptor, { id: 'a', inlineTemplate: true }).content);
