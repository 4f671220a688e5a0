import { createEffect, createSignal, on } from 'solid-js';
import { render } from 'solid-js/web';

export default function mount(root, effect) {
  const [value, write] = createSignal(-1);
  const App = () => {
    createEffect(on(value, effect));
    return <output textContent={value()} />;
  };
  render(App, root);
  return { write };
}
