import { render } from '@solidjs/web';
import { createRenderEffect, createSignal } from 'solid-js';

// A bare `{value()}` has no element of its own, so Solid would reconcile the whole list on each
// write. An item that owns its text node is updated alone.
function item(value) {
  const text = new Text();
  createRenderEffect(value, (current) => {
    text.data = `[${current}]`;
  });
  return text;
}

export default function mount(root, items) {
  const signals = Array.from({ length: items }, () => createSignal());
  render(() => signals.map(([value]) => item(value)), root);
  return { write: (index) => signals[index][1](index) };
}
