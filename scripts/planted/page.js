// The page that planlab's own benchmarks measure. Its <body> names the kind of work, and the share
// to add to it. Each kind takes about 30 ms.

/** @param {number} steps */
function arithmetic(steps) {
  let state = 1;
  for (let step = Math.round(steps); step > 0; step--) state = Math.imul(state ^ (state >>> 15), 48271) ^ step;
  return state;
}

/** @param {number} count */
function paragraphs(count) {
  return Array.from({ length: count }, (_, row) => {
    const paragraph = document.body.appendChild(document.createElement("p"));
    paragraph.textContent = `Row ${row}`;
    return paragraph;
  });
}

const STEPS = 15e6;

/**
 * Each sets the page up, and returns the timed work. `scale` is 1.05 for 5% more.
 * @type {Record<string, (scale: number) => () => unknown>}
 */
const WORK = {
  arithmetic: (scale) => () => arithmetic(STEPS * scale),
  dom(scale) {
    const rows = paragraphs(100);
    return () => {
      for (let write = 0; write < 30_000 * scale; write++) rows[write % rows.length].title = `${write}`;
    };
  },
  layout(scale) {
    paragraphs(25);
    return () => {
      for (let width = 0; width < 100 * scale; width++) {
        document.body.style.width = `${300 + width}px`;
        document.body.getBoundingClientRect();
      }
    };
  },
  garbage: (scale) => () => {
    const kept = new Array(20_000);
    for (let id = 0; id < 200_000 * scale; id++) kept[id % kept.length] = { id, tags: [id, `a${id % 100}`] };
    return kept;
  },
  cache(scale) {
    // One cycle through all 16 MiB, in an order that no prefetcher follows.
    const next = new Uint32Array(1 << 22);
    for (let at = 0; at < next.length; at++) next[at] = (Math.imul(at, 1664525) + 1013904223) & (next.length - 1);
    return () => {
      let at = 0;
      for (let step = 0; step < 200_000 * scale; step++) at = next[at];
      return at;
    };
  },
  sort: (scale) => () => {
    let state = 1;
    const numbers = Array.from({ length: 40_000 * scale }, () => (state = (state * 48271) % 2147483647));
    return numbers.sort((a, b) => a - b);
  },
  json: (scale) => () => {
    const records = Array.from({ length: 10_000 * scale }, (_, id) => ({ id, tags: [`a${id}`, `b${id}`] }));
    return JSON.parse(JSON.stringify(structuredClone(records)));
  },
  // In the last three, what is added is not more of the same work in every load.
  timer: (scale) => async () => {
    const state = arithmetic(STEPS);
    if (scale > 1) await new Promise((resolve) => setTimeout(resolve, 240 * (scale - 1)));
    return state;
  },
  worker(scale) {
    const source = `onmessage = ({ data }) => postMessage((${arithmetic})(data))`;
    const worker = scale > 1 ? new Worker(URL.createObjectURL(new Blob([source]))) : null;
    return async () => {
      const state = arithmetic(STEPS);
      worker?.postMessage(STEPS * (scale - 1));
      if (worker) await new Promise((resolve) => (worker.onmessage = resolve));
      return state;
    };
  },
  rare: (scale) => () => arithmetic(STEPS * (Math.random() < 1 / 5 ? 1 + 5 * (scale - 1) : 1)),
};

const { work = "", change } = document.body.dataset;
const run = WORK[work](1 + Number(change));
requestAnimationFrame(() =>
  setTimeout(async () => {
    performance.mark(":start");
    Reflect.set(window, "result", await run());
    performance.mark(":done");
    performance.measure("work", ":start", ":done");
  }),
);
