import { renderComponent } from '@ember/renderer';
import { modifier } from 'ember-modifier';
import { Cell } from '../state.js';

export default function mount(into, effect) {
  const count = new Cell(-1);
  // Reading the argument is what makes the modifier run again.
  const afterRender = modifier((_element, [value]) => void effect(value));
  const Counter = <template><output {{afterRender count.value}}>{{count.value}}</output></template>;
  renderComponent(Counter, { into });
  return { write: (value) => (count.value = value) };
}
