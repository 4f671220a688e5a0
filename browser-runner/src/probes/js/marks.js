// Runs before a page's own scripts, and reports what happens up to its last mark.
/* global firstUnmet, stall, stopwatch */
/* exported watchMarks */

/** Milliseconds that a page has to set its first mark after an error. */
const GRACE = 10_000;

/**
 * The DOM is checked inside the page's call for the last mark, after the mark has taken its time.
 * The check is then off the clock, and sees the page exactly as it was when it claimed to be done.
 *
 * @param {{ start: string, done: string, checks: Check[], planted: number, plantedCpu: number }} settings
 * @param {boolean} readsCpu
 * @param {string | null} holdUrl
 */
function watchMarks({ start, done, checks, planted, plantedCpu }, readsCpu, holdUrl) {
  if (window !== window.top) return;
  /** @type {(outcome: object) => void} */
  let report = () => {};
  const outcome = new Promise((resolve) => (report = resolve));
  Object.defineProperty(window, Symbol.for("planlab.outcome"), { value: outcome });

  /** @type {Faults} */
  const faults = Reflect.get(window, Symbol.for("planlab.faults"));
  /** @type {number | undefined} */
  let began;
  /** @type {unknown[]} */
  const fps = [];
  const now = performance.now.bind(performance);
  const cpu = readsCpu ? stopwatch(holdUrl) : null;
  /** How far the marks' own times lie from the moments at which they were set. */
  let backdated = 0;
  let isDone = false;
  const mark = Performance.prototype.mark;
  /** @type {(this: Performance, name: string, options?: PerformanceMarkOptions) => PerformanceMark} */
  Performance.prototype.mark = function (name, options) {
    const isStart = name === start && began === undefined;
    const isEnd = name === done && !isDone;
    if ((isStart || isEnd) && options?.startTime !== undefined) {
      backdated += Math.abs(now() - options.startTime);
    }
    if (isStart) cpu?.hold();
    if (isEnd && began !== undefined) {
      if (plantedCpu > 0) stall(plantedCpu, true);
      cpu?.stop();
      if (planted > 0) {
        const end = options?.startTime ?? now();
        options = { ...options, startTime: end + stall((end - began) * planted, false) };
      }
    }
    const entry = mark.call(this, name, options);
    if (isStart) {
      began = entry.startTime;
      cpu?.start();
    } else if (isEnd) {
      isDone = true;
      report(finish(entry));
    } else if (name === "fps") fps.push(entry.detail);
    else if (name === ":failed") report({ wrong: (faults.failure ??= `the page failed: ${entry.detail}`) });
    return entry;
  };

  /** @param {PerformanceMark} entry */
  function finish({ startTime, detail }) {
    if (began === undefined || startTime < began) {
      return { wrong: `the page set the mark ${done} with no ${start} before it` };
    }
    const unmet = firstUnmet(checks);
    if (unmet) return { wrong: `wrong DOM at ${done}: ${unmet}` };
    return {
      finished: {
        duration: startTime - began,
        backdated,
        obstacle: cpu?.obstacle ?? null,
        fps: fps.filter((rate) => typeof rate === "number" && rate >= 0 && rate < Infinity),
        detail: typeof detail === "string" ? detail : null,
        isolated: crossOriginIsolated,
      },
    };
  }

  // An error between the marks spoils the sample. Any other may be harmless, as many in real apps
  // are, so it counts here only if the page then fails to start.
  faults.onFatal = (wrong) => {
    if (began !== undefined) report({ wrong });
    else setTimeout(() => began ?? report({ wrong }), GRACE);
  };
  addEventListener("DOMContentLoaded", () => {
    const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    if (load && load.responseStatus >= 400) {
      report({ wrong: `${load.name} answered with status ${load.responseStatus}` });
    }
  });
}
