//! Takes two samples as a duet, with the auditions that keep it honest.

use planlab_rounds::{DuetResult, Measurement, Method, Request, SampleError};

use super::BrowserExecutor;
use crate::duet::Pace;
use crate::duet::fitness::Fitness;
use crate::probes::Result;
use crate::sampler::{Job, Load};

/// An error comes with its seat.
type BySeat<T> = std::result::Result<[T; 2], (usize, SampleError)>;

impl BrowserExecutor {
    pub(super) fn take_duet(&mut self, requests: &[Request<'_>; 2]) -> DuetResult {
        let [row, _] = by_seat([0, 1], |seat, _| self.prepare(&requests[seat]))?;
        // A new browser's first page is slow whoever's it is, so that load is always an audition.
        let mut is_due = |seat: usize| {
            !self.browser.seats[seat].is_warm || self.fitness(row, &requests[seat]).is_due()
        };
        if is_due(0) || is_due(1) {
            let jobs = requests
                .each_ref()
                .map(|it| self.rows[row].job(&self.targets, it));
            let loads = both(Job::audition_both(jobs, &mut self.browser))?;
            by_seat(loads, |seat, load| {
                self.accept(row, &requests[seat], &load)?;
                self.hear_audition(row, &requests[seat], &load)?;
                self.search(row, &requests[seat], seat)
            })?;
        }

        let jobs = requests
            .each_ref()
            .map(|it| self.rows[row].job(&self.targets, it));
        let loads = both(Job::run_both(
            jobs,
            &mut self.browser,
            requests[0].row.throttle,
        ))?;
        by_seat(loads.each_ref(), |seat, load| {
            self.accept(row, &requests[seat], load)?;
            self.hear_duet(row, &requests[seat], load)?;
            self.search(row, &requests[seat], seat)
        })?;
        by_seat(loads, |seat, load| {
            self.record_duet(row, &requests[seat], load)
        })
    }

    fn fitness(&mut self, row: usize, request: &Request<'_>) -> &mut Fitness {
        self.rows[row].fitness.entry(request.target).or_default()
    }

    /// Loads the page alone for as long as its fitness is in doubt.
    fn search(&mut self, row: usize, request: &Request<'_>, seat: usize) -> Result<()> {
        while self.fitness(row, request).is_in_doubt() {
            let load = self.load(row, request, seat, Pace::Audition)?;
            self.hear_audition(row, request, &load)?;
        }
        Ok(())
    }

    fn hear_audition(&mut self, row: usize, request: &Request<'_>, load: &Load) -> Result<()> {
        if self.rows[row].times.is_empty() {
            self.rows[row].add_time(0.0, &load.measurement);
        }
        let window = load.window.unwrap_or_default();
        let verdict = self
            .fitness(row, request)
            .hear_audition(window, request.row.throttle);
        verdict.map_err(|why| self.unfit(request.target, Method::Solo, why))
    }

    fn hear_duet(&mut self, row: usize, request: &Request<'_>, load: &Load) -> Result<()> {
        let window = load.window.unwrap_or_default();
        let verdict = self
            .fitness(row, request)
            .hear_duet(window, request.row.throttle);
        verdict.map_err(|why| self.unfit(request.target, Method::Solo, why))
    }

    fn record_duet(
        &mut self,
        row: usize,
        request: &Request<'_>,
        mut load: Load,
    ) -> Result<Measurement> {
        let slowdown = load.window.map(|window| window.awake / window.cpu);
        load.measurement.slowdown = slowdown.filter(|it| it.is_finite() && *it > 0.0);
        self.record(row, request, load)
    }
}

fn both(loads: [Result<Load>; 2]) -> BySeat<Load> {
    match loads {
        [Ok(first), Ok(second)] => Ok([first, second]),
        // A page that fails may hold the other up, so its own failure is the one to report.
        [Ok(_) | Err(SampleError::Transient(_)), Err(error)] => Err((1, error)),
        [Err(error), _] => Err((0, error)),
    }
}

/// Runs `step` for each seat in turn.
fn by_seat<A, B>(
    [first, second]: [A; 2],
    mut step: impl FnMut(usize, A) -> Result<B>,
) -> BySeat<B> {
    let mut step = |seat, input| step(seat, input).map_err(|error| (seat, error));
    Ok([step(0, first)?, step(1, second)?])
}
