import { batch, createSignal, Index } from 'solid-js';
import { render } from 'solid-js/web';

export default function mount(root, consumers) {
  const [value, write] = createSignal(0);
  const App = () => (
    <output>
      <Index each={Array.from({ length: consumers })}>
        {() => <span textContent={`[${value()}]`} />}
      </Index>
    </output>
  );
  render(App, root);
  return { write, batch };
}
