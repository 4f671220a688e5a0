import { fn } from '@ember/helper';
import { on } from '@ember/modifier';
import { renderComponent } from '@ember/renderer';
import { tracked } from '@glimmer/tracking';

class Row {
  @tracked label;
  @tracked selected;

  constructor(id, label) {
    this.id = id;
    this.label = label;
  }
}

class Table {
  @tracked rows = [];
  #selected;
  #build;

  constructor(buildRows) {
    this.#build = (count) => buildRows(count, (id, label) => new Row(id, label));
  }

  run = () => (this.rows = this.#build(1000));
  runLots = () => (this.rows = this.#build(10000));
  add = () => (this.rows = this.rows.concat(this.#build(1000)));
  clear = () => (this.rows = []);
  remove = (row) => (this.rows = this.rows.toSpliced(this.rows.indexOf(row), 1));

  update = () => {
    const { rows } = this;
    for (let index = 0; index < rows.length; index += 10) rows[index].label += ' !!!';
  };

  swapRows = () => {
    const { rows } = this;
    if (rows.length > 998) this.rows = rows.with(1, rows[998]).with(998, rows[1]);
  };

  select = (row) => {
    if (this.#selected) this.#selected.selected = false;
    row.selected = true;
    this.#selected = row;
  };
}

const Button = <template>
  <div class="col-sm-6 smallpad">
    <button type="button" class="btn btn-primary btn-block" ...attributes>{{yield}}</button>
  </div>
</template>;

// `{{~! ~}}` keeps the indentation out of each row's DOM.
const App = <template>
  <div class="container">
    <div class="jumbotron">
      <div class="row">
        <div class="col-md-6"><h1>planlab</h1></div>
        <div class="col-md-6">
          <div class="row">
            <Button id="run" {{on "click" @table.run}}>Create 1,000 rows</Button>
            <Button id="runlots" {{on "click" @table.runLots}}>Create 10,000 rows</Button>
            <Button id="add" {{on "click" @table.add}}>Append 1,000 rows</Button>
            <Button id="update" {{on "click" @table.update}}>Update every 10th row</Button>
            <Button id="clear" {{on "click" @table.clear}}>Clear</Button>
            <Button id="swaprows" {{on "click" @table.swapRows}}>Swap Rows</Button>
          </div>
        </div>
      </div>
    </div>
    <table class="table table-hover table-striped test-data">
      <tbody>
        {{~#each @table.rows as |row|~}}
          <tr class={{if row.selected "danger"}}>
            {{~! ~}}<td class="col-md-1">{{row.id}}</td>
            {{~! ~}}<td class="col-md-4"><a {{on "click" (fn @table.select row)}}>{{row.label}}</a></td>
            {{~! ~}}<td class="col-md-1"><a {{on "click" (fn @table.remove row)}}>
              {{~! ~}}<span class="glyphicon glyphicon-remove" aria-hidden="true"></span>
            {{~! ~}}</a></td>
            {{~! ~}}<td class="col-md-6"></td>
          {{~! ~}}</tr>
        {{~/each~}}
      </tbody>
    </table>
    <span class="preloadicon glyphicon glyphicon-remove" aria-hidden="true"></span>
  </div>
</template>;

export default function mount(into, buildRows) {
  renderComponent(App, { into, args: { table: new Table(buildRows) } });
}
