import { batch, createSelector, createSignal, For } from 'solid-js';
import { render } from 'solid-js/web';

function createRow(id, text) {
  const [label, setLabel] = createSignal(text);
  return { id, label, setLabel };
}

const Button = (props) => (
  <div class="col-sm-6 smallpad">
    <button type="button" class="btn btn-primary btn-block" id={props.id} onClick={props.action}>
      {props.children}
    </button>
  </div>
);

function App({ buildRows }) {
  const [rows, setRows] = createSignal([]);
  const [selected, select] = createSignal();
  const isSelected = createSelector(selected);

  const run = () => setRows(buildRows(1000, createRow));
  const runLots = () => setRows(buildRows(10000, createRow));
  const add = () => setRows((all) => all.concat(buildRows(1000, createRow)));
  const clear = () => setRows([]);
  const remove = (row) => setRows((all) => all.toSpliced(all.indexOf(row), 1));
  const update = () =>
    batch(() => {
      const all = rows();
      for (let index = 0; index < all.length; index += 10) {
        all[index].setLabel((label) => `${label} !!!`);
      }
    });
  const swapRows = () =>
    setRows((all) => (all.length > 998 ? all.with(1, all[998]).with(998, all[1]) : all));

  const Row = (row) => {
    const { id } = row;
    return (
      <tr class={isSelected(id) ? 'danger' : undefined}>
        <td class="col-md-1" textContent={id} />
        <td class="col-md-4">
          <a onClick={[select, id]} textContent={row.label()} />
        </td>
        <td class="col-md-1">
          <a onClick={[remove, row]}>
            <span class="glyphicon glyphicon-remove" aria-hidden="true" />
          </a>
        </td>
        <td class="col-md-6" />
      </tr>
    );
  };

  return (
    <div class="container">
      <div class="jumbotron">
        <div class="row">
          <div class="col-md-6">
            <h1>planlab</h1>
          </div>
          <div class="col-md-6">
            <div class="row">
              <Button id="run" action={run}>Create 1,000 rows</Button>
              <Button id="runlots" action={runLots}>Create 10,000 rows</Button>
              <Button id="add" action={add}>Append 1,000 rows</Button>
              <Button id="update" action={update}>Update every 10th row</Button>
              <Button id="clear" action={clear}>Clear</Button>
              <Button id="swaprows" action={swapRows}>Swap Rows</Button>
            </div>
          </div>
        </div>
      </div>
      <table class="table table-hover table-striped test-data">
        <tbody>
          <For each={rows()}>{Row}</For>
        </tbody>
      </table>
      <span class="preloadicon glyphicon glyphicon-remove" aria-hidden="true" />
    </div>
  );
}

export default function mount(root, buildRows) {
  render(() => <App buildRows={buildRows} />, root);
}
