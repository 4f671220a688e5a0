import { batch, createSignal } from 'solid-js';
import { render } from 'solid-js/web';

export default function mount(root) {
  const [value, write] = createSignal(0);
  render(() => <output textContent={`[${value()}]`} />, root);
  return { write, batch };
}
