import { render } from '@solidjs/web';
import { createEffect, createSignal } from 'solid-js';

export default function mount(root, effect) {
  const [value, write] = createSignal(-1);
  const App = () => {
    createEffect(value, effect);
    return <output textContent={value()} />;
  };
  render(App, root);
  return { write };
}
