import { renderComponent } from '@ember/renderer';
import { bracket, Cell } from '../state.js';

export default function mount(into) {
  const item = new Cell(0);
  renderComponent(<template><output>{{bracket item.value}}</output></template>, { into });
  return { write: (value) => (item.value = value) };
}
