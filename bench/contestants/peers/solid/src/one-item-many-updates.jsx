import { render } from '@solidjs/web';
import { createSignal } from 'solid-js';

export default function mount(root) {
  const [value, write] = createSignal(0);
  render(() => <output textContent={`[${value()}]`} />, root);
  return { write };
}
