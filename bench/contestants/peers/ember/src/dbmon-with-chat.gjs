import { renderComponent } from '@ember/renderer';
import { Cell } from '../state.js';

const Monitor = <template>
  <div class="layout">
    <table>
      <thead><tr><th>dbname</th><th>queries</th><th colspan="5">elapsed times</th></tr></thead>
      <tbody>
        {{~#each @rows.value as |row|~}}
          <tr>
            {{~! ~}}<td class="dbname">{{row.value.name}}</td>
            {{~! ~}}<td class="query-count">
              {{~! ~}}<span class={{row.value.countClass}}>{{row.value.queries.length}}</span>
            {{~! ~}}</td>
            {{~#each row.value.topFive key="@index" as |query|~}}
              <td>
                {{~query.elapsed~}}
                <div class="popover bottom">
                  {{~! ~}}<div class="popover-content">{{query.text}}</div><div class="arrow"></div>
                {{~! ~}}</div>
              {{~! ~}}</td>
            {{~/each~}}
          </tr>
        {{~/each~}}
      </tbody>
    </table>
    <div class="chats">
      <div class="messages">
        <div class="messages-inner">
          {{~#each @chats.value as |chat|~}}
            <div class="chat"><div class="author">{{chat.author}}</div><p>{{chat.message}}</p></div>
          {{~/each~}}
        </div>
      </div>
      <div class="entry"><textarea></textarea></div>
    </div>
  </div>
</template>;

export default function mount(into, chatsKept) {
  const rows = new Cell([]);
  const chats = new Cell([]);
  const rowsByName = new Map();

  function updateDatabase(database) {
    const row = rowsByName.get(database.name);
    if (row) {
      row.value = database;
    } else {
      rowsByName.set(database.name, new Cell(database));
      rows.value = [...rowsByName.values()];
    }
  }

  renderComponent(Monitor, { into, args: { rows, chats } });
  return {
    updateDatabases: (changed) => changed.forEach(updateDatabase),
    addChats: (added) => (chats.value = [...chats.value, ...added].slice(-chatsKept)),
  };
}
