// Reads the main thread's CPU time at a page's marks, for duets and auditions.
/* exported stopwatch */

/** A page that reads the clock this often within a millisecond is waiting for it to move. */
const MOST_READS = 250;

/**
 * @typedef {object} Stopwatch
 * @property {() => void} hold Returns once the other page of a duet is at its start too.
 * @property {() => void} start
 * @property {() => void} stop
 * @property {string | null} obstacle
 */

/**
 * @param {string | null} holdUrl Without one, the load is an audition.
 * @returns {Stopwatch}
 */
function stopwatch(holdUrl) {
  // Chrome answers each stamp with an event that has the thread's clocks.
  const stamp = console.timeStamp.bind(console);
  const request = holdUrl ? new XMLHttpRequest() : null;
  request?.open("GET", holdUrl ?? "", false);
  const send = request?.send.bind(request);
  let isRunning = false;

  /** @type {Stopwatch} */
  const watch = {
    obstacle: null,
    hold() {
      try {
        send?.();
      } catch {
        watch.obstacle = "hold";
      }
    },
    start() {
      // The first stamp warms that code, and the next two show what a stamp costs.
      for (const title of ["planlab warm", "planlab before", "planlab start"]) stamp(title);
      isRunning = true;
    },
    stop() {
      stamp("planlab done");
      isRunning = false;
    },
  };

  let [millisecond, reads] = [0, 0];
  const now = performance.now.bind(performance);
  function countRead() {
    const time = Math.floor(now());
    if (time !== millisecond) [millisecond, reads] = [time, 0];
    if (isRunning && ++reads > MOST_READS) watch.obstacle = "clock";
  }

  // Counting slows the page, so it is left out of the loads that are samples.
  if (!holdUrl) {
    for (const clock of [Performance.prototype, Date]) {
      const read = clock.now;
      clock.now = function () {
        countRead();
        return read.call(this);
      };
    }
    window.Date = Date.prototype.constructor = new Proxy(Date, {
      construct(target, parts, kind) {
        if (parts.length === 0) countRead();
        return Reflect.construct(target, parts, kind);
      },
    });
  }
  return watch;
}
