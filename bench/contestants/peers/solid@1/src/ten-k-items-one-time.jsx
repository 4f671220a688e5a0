import { batch, createRenderEffect, createSignal } from 'solid-js';
import { render } from 'solid-js/web';

// A bare `{value()}` has no element of its own, so Solid would reconcile the whole list on each
// write. An item that owns its text node is updated alone.
function item(value) {
  const text = new Text();
  createRenderEffect(() => (text.data = `[${value()}]`));
  return text;
}

export default function mount(root, items) {
  const signals = Array.from({ length: items }, () => createSignal());
  render(() => signals.map(([value]) => item(value)), root);
  return { write: (index) => signals[index][1](index), batch };
}
