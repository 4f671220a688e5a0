// rere-benchmark's query parameters.

/** @param {string} search */
export function readQuery(search, defaultUpdates = 10000) {
  const query = new URLSearchParams(search);
  /**
   * As in that suite, 0 means the default.
   * @param {string} name
   * @param {number} fallback
   */
  const integer = (name, fallback) => Number.parseInt(query.get(name) ?? '', 10) || fallback;
  return {
    updates: integer('updates', defaultUpdates),
    items: integer('items', 10000),
    random: ['true', '1'].includes(query.get('random') ?? ''),
    percentRandomAwait: integer('percentRandomAwait', 0),
    yieldsTask: query.get('yield') === 'macro',
    consumers: integer('consumers', 1000),
    burstSize: integer('burstSize', 100),
    rows: integer('rows', 20),
    mutations: integer('mutations', 15),
    seed: integer('seed', 1),
  };
}
