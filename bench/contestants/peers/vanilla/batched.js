/**
 * Renders each write at once, or only the last of a batch.
 * @param {(value: number) => void} render
 * @returns {import('../../page/harness/apps.js').Writer}
 */
export function batched(render) {
  let latest = 0;
  let batching = false;
  return {
    write(value) {
      if (batching) latest = value;
      else render(value);
    },
    batch(writes) {
      batching = true;
      writes();
      batching = false;
      render(latest);
    },
  };
}
