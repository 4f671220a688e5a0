import { batch, createSignal, For, Index } from 'solid-js';
import { render } from 'solid-js/web';

const Row = (database) => (
  <tr>
    <td class="dbname" textContent={database().name} />
    <td class="query-count">
      <span class={database().countClass} textContent={database().queries.length} />
    </td>
    <Index each={database().topFive}>
      {(query) => (
        <td>
          {query().elapsed ?? ''}
          <div class="popover bottom">
            <div class="popover-content" textContent={query().text} />
            <div class="arrow" />
          </div>
        </td>
      )}
    </Index>
  </tr>
);

const Chat = ({ author, message }) => (
  <div class="chat">
    <div class="author" textContent={author} />
    <p textContent={message} />
  </div>
);

export default function mount(root, chatsKept) {
  const [databases, setDatabases] = createSignal([]);
  const [chats, setChats] = createSignal([]);
  const setters = new Map();

  function updateDatabase(database) {
    const replace = setters.get(database.name);
    if (replace) {
      replace(database);
    } else {
      const [current, setCurrent] = createSignal(database);
      setters.set(database.name, setCurrent);
      setDatabases((all) => [...all, current]);
    }
  }

  const App = () => (
    <div class="layout">
      <table>
        <thead>
          <tr>
            <th>dbname</th>
            <th>queries</th>
            <th colspan="5">elapsed times</th>
          </tr>
        </thead>
        <tbody>
          <For each={databases()}>{Row}</For>
        </tbody>
      </table>
      <div class="chats">
        <div class="messages">
          <div class="messages-inner">
            <For each={chats()}>{Chat}</For>
          </div>
        </div>
        <div class="entry">
          <textarea />
        </div>
      </div>
    </div>
  );
  render(App, root);
  return {
    updateDatabases: (changed) => batch(() => changed.forEach(updateDatabase)),
    addChats: (added) => setChats((all) => [...all, ...added].slice(-chatsKept)),
  };
}
