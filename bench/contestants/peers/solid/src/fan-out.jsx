import { render } from '@solidjs/web';
import { createSignal, Repeat } from 'solid-js';

export default function mount(root, consumers) {
  const [value, write] = createSignal(0);
  const App = () => (
    <output>
      <Repeat count={consumers}>{() => <span textContent={`[${value()}]`} />}</Repeat>
    </output>
  );
  render(App, root);
  return { write };
}
