// When a self-running page starts, yields and counts as finished.

const CHECK_TIMEOUT_MS = 30_000;
const resolved = Promise.resolve();

/** Resolves once the first render has been drawn and the page has gone quiet. */
export async function settled() {
  await new Promise((resolve) => requestAnimationFrame(resolve));
  await new Promise((resolve) => requestIdleCallback(resolve, { timeout: 500 }));
}

/**
 * Makes a function whose result, awaited, lets one task or one microtask pass.
 * @param {boolean} yieldsTask
 * @returns {() => Promise<unknown>}
 */
export function yielder(yieldsTask) {
  if (!yieldsTask) return () => resolved;
  const { port1, port2 } = new MessageChannel();
  return () =>
    new Promise((resolve) => {
      port1.onmessage = resolve;
      port2.postMessage(null);
    });
}

/**
 * Sets `:done` as soon as the check passes: now, after a mutation, or in a frame.
 * @param {() => boolean} check
 */
export function finishWhen(check) {
  let checks = 0;
  /** @param {'immediate' | 'mutation' | 'frame'} via */
  const passes = (via) => {
    checks += 1;
    if (!check()) return false;
    performance.mark(':done', { detail: { checks, via } });
    console.log(`done after ${checks} checks, via ${via}`);
    return true;
  };
  if (passes('immediate')) return;

  const observer = new MutationObserver(() => passes('mutation') && stop());
  observer.observe(document, { subtree: true, childList: true, characterData: true });
  let frame = requestAnimationFrame(function retry() {
    if (passes('frame')) stop();
    else frame = requestAnimationFrame(retry);
  });
  const timer = setTimeout(() => {
    stop();
    throw new Error(`the page did not show the expected text within ${CHECK_TIMEOUT_MS} ms`);
  }, CHECK_TIMEOUT_MS);

  function stop() {
    observer.disconnect();
    cancelAnimationFrame(frame);
    clearTimeout(timer);
  }
}
