import { renderComponent } from '@ember/renderer';
import { bracket, Cell } from '../state.js';

export default function mount(into, length) {
  const items = Array.from({ length }, () => new Cell());
  const List = <template>{{#each items as |item|}}{{bracket item.value}}{{/each}}</template>;
  renderComponent(List, { into });
  return { write: (index) => (items[index].value = index) };
}
