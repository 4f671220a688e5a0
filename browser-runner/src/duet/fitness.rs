//! Decides whether one target's page may be timed in a duet.
//!
//! CPU time cannot see a wait. So the page is auditioned, which is to be watched at full speed,
//! before its first duet and now and then afterwards. Every duet is watched too, and a wait there
//! brings more auditions, since a crowded core can make a thread wait by itself. Duets decide alone
//! only on a second long wait, or on a short one in nearly all of them.

use super::Window;
use super::sleeps::NAP;

/// A wait counts if it is this share of the throttled work, and at least [`SHORTEST_WAIT`].
const BLIND_SHARE: f64 = 0.01;
/// In milliseconds. One shorter wait cannot be told from the pauses of a busy machine.
const SHORTEST_WAIT: f64 = 2.0;
/// Naps are the page's own once they come in this share of its duets.
const HABIT: f64 = 0.75;
/// The duets that it takes to show a habit.
const DUETS_TO_JUDGE: usize = 6;
/// A wait is long if it would count even in one load of this many. A search may miss one so rare.
const LONG: usize = 10;
const WAITS: &str = "waits for something, such as a timer or the network";
/// The most auditions that look for a wait which has been seen once.
const SEARCH: usize = 8;
/// Searches may add one audition for this many duets, beyond the first search.
const DUETS_TO_EARN_ONE: usize = 4;
/// A routine audition comes after this many duets.
const DUETS_BETWEEN: usize = 48;
/// A page whose work ends with the clock does less of it on a shared core.
const LEAST_SHARE_OF_WORK: f64 = 0.35;

#[derive(Default)]
pub(crate) struct Fitness {
    auditions: usize,
    duets: usize,
    duets_with_a_nap: usize,
    long_waits: usize,
    duets_at_last_audition: usize,
    /// The wait that is being looked for, and the auditions that are left to find it.
    search: Option<(f64, usize)>,
    least_solo_cpu: Option<f64>,
    most_duet_cpu: f64,
}

/// Why a page cannot be timed in a duet, in words that follow its name.
type Verdict = Result<(), &'static str>;

impl Fitness {
    /// Whether it is time for the first audition, or for a routine one.
    pub fn is_due(&self) -> bool {
        self.auditions == 0 || self.duets - self.duets_at_last_audition >= DUETS_BETWEEN
    }

    pub fn is_in_doubt(&self) -> bool {
        self.search.is_some()
    }

    pub fn hear_audition(&mut self, window: Window, throttle: f64) -> Verdict {
        let wait = self.hear(window, throttle)?;
        self.auditions += 1;
        self.duets_at_last_audition = self.duets;
        self.least_solo_cpu = Some(
            self.least_solo_cpu
                .map_or(window.cpu, |it| it.min(window.cpu)),
        );
        self.search = match (self.search, wait) {
            (Some((sought, _)), Some(wait)) if wait.length >= sought / 2.0 => {
                return Err(WAITS);
            }
            (None, Some(wait)) => self.search_for(wait),
            (Some((sought, left @ 2..)), wait) => {
                Some((wait.map_or(sought, |it| it.length), left - 1))
            }
            _ => None,
        };
        Ok(())
    }

    pub fn hear_duet(&mut self, window: Window, throttle: f64) -> Verdict {
        let wait = self.hear(window, throttle)?;
        self.duets += 1;
        self.most_duet_cpu = self.most_duet_cpu.max(window.cpu);
        let least = self.least_solo_cpu.unwrap_or(0.0) * LEAST_SHARE_OF_WORK;
        if self.duets >= 4 && self.most_duet_cpu < least {
            return Err("does less work on a slower core");
        }
        let nap_counts = window.waited + NAP >= window.cpu * throttle * BLIND_SHARE;
        self.duets_with_a_nap += usize::from(window.napped && nap_counts);
        if self.duets >= DUETS_TO_JUDGE && self.duets_with_a_nap as f64 > self.duets as f64 * HABIT
        {
            return Err(WAITS);
        }
        self.search = wait.and_then(|wait| self.search_for(wait));
        Ok(())
    }

    /// What holds for any load. Gives its wait, unless that or an obstacle settles the matter.
    fn hear(&mut self, window: Window, throttle: f64) -> Result<Option<Wait>, &'static str> {
        window.obstacle.map_or(Ok(()), Err)?;
        let wait = Wait::of(window, throttle);
        self.long_waits += usize::from(wait.is_some_and(|it| it.counts_once_in >= LONG));
        if self.long_waits > 1 {
            Err(WAITS)
        } else {
            Ok(wait)
        }
    }

    fn search_for(&self, wait: Wait) -> Option<(f64, usize)> {
        let earned = 1 + SEARCH + self.duets / DUETS_TO_EARN_ONE;
        let auditions = earned
            .saturating_sub(self.auditions)
            .min(SEARCH)
            .min(wait.counts_once_in);
        (auditions > 0).then_some((wait.length, auditions))
    }
}

#[derive(Clone, Copy)]
struct Wait {
    length: f64,
    /// It would still count if it came once in this many loads, so it is looked for in that many.
    counts_once_in: usize,
}

impl Wait {
    fn of(window: Window, throttle: f64) -> Option<Self> {
        let shortest = (window.cpu * throttle * BLIND_SHARE).max(SHORTEST_WAIT);
        (window.waited >= shortest).then_some(Self {
            length: window.waited,
            counts_once_in: (window.waited / shortest).ceil() as usize,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays 100 duets of a page whose nth load waits for `wait(n, is_duet)`. Gives the number of
    /// auditions if the page stays fit.
    fn auditions(wait: impl Fn(usize, bool) -> f64) -> Result<usize, &'static str> {
        let mut fitness = Fitness::default();
        let window = |load, is_duet| Window {
            cpu: 30.0,
            waited: wait(load, is_duet),
            ..Window::default()
        };
        while fitness.duets < 100 {
            let load = fitness.auditions + fitness.duets;
            match fitness.is_due() || fitness.is_in_doubt() {
                true => fitness.hear_audition(window(load, false), 8.0)?,
                false => fitness.hear_duet(window(load, true), 8.0)?,
            }
        }
        Ok(fitness.auditions)
    }

    #[test]
    fn a_nap_counts_only_as_a_habit_and_beside_little_work() {
        let stays_fit = |cpu, naps: fn(usize) -> bool| {
            let mut fitness = Fitness::default();
            (0..100).all(|duet| {
                let window = Window {
                    cpu,
                    napped: naps(duet),
                    ..Window::default()
                };
                fitness.hear_duet(window, 1.0).is_ok()
            })
        };
        assert!(!stays_fit(5.0, |duet| duet % 10 != 3));
        assert!(stays_fit(5.0, |duet| duet % 2 == 0));
        assert!(stays_fit(500.0, |_| true));
    }

    #[test]
    fn a_wait_must_be_seen_twice_and_unless_it_is_long_once_alone() {
        let when = |holds: bool| if holds { 20.0 } else { 0.0 };
        assert_eq!(auditions(|_, _| 1.0), Ok(3));
        assert!(auditions(|_, _| 20.0).is_err());
        assert!(auditions(|load, _| when(load % 5 == 4)).is_err());
        assert!(auditions(|load, is_duet| when(load > 40 && !is_duet)).is_err());
        assert!(auditions(|load, _| when(load == 0)).is_ok());
        assert_eq!(auditions(|_, is_duet| when(is_duet)), Ok(33));
        assert!(auditions(|load, is_duet| 10.0 * when(is_duet && load % 20 == 7)).is_err());
        assert!(auditions(|load, _| 10.0 * when(load == 7)).is_ok());
    }
}
