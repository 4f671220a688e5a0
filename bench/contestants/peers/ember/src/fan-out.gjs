import { renderComponent } from '@ember/renderer';
import { bracket, Cell } from '../state.js';

export default function mount(into, length) {
  const shared = new Cell(0);
  const consumers = Array.from({ length }, (_, index) => index);
  const FanOut = <template>
    <output>{{#each consumers}}<span>{{bracket shared.value}}</span>{{/each}}</output>
  </template>;
  renderComponent(FanOut, { into });
  return { write: (value) => (shared.value = value) };
}
