//! `planlab calibrate`: a target against itself, and against itself made slower on purpose.

use planlab_contestants::default_workloads;
use planlab_reports::{Report, plain};
use planlab_rounds::{
    Comparison, Decision, DuetResult, Executor, Measurement, Recorder, Request, Run, SampleError,
    Verdict, check_directory,
};

use crate::console;
use crate::flags::{self, Builds, Chrome, Sampling};
use crate::lab::{self, Lab};
use crate::status::{self, Status};

/// The candidate of each run among the executor's targets, and the folder that the run goes in.
const RUNS: [(usize, &str); 2] = [(1, "identical"), (2, "planted")];

const EXAMPLES: &str = "\
Examples:
  planlab calibrate base
  planlab calibrate ./dist --throttle 4 --slowdown 2 --budget 120";

/// Find out what this machine can resolve, and how soon, from an A/A run and a planted slowdown
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A variant, peer:NAME, a directory, a URL or git:REV
    target: String,
    #[command(flatten)]
    sampling: Sampling,
    /// How much slower the planted copy is
    #[arg(long, value_name = "PERCENT", default_value = "5", value_parser = slowdown)]
    slowdown: f64,
    #[command(flatten)]
    builds: Builds,
    #[command(flatten)]
    chrome: Chrome,
}

fn slowdown(text: &str) -> Result<f64, String> {
    flags::number(text.strip_suffix('%').unwrap_or(text), 0.1..=1000.0)
}

/// Lets a run of two targets use the executor's first and its `candidate`.
struct Pair<'a> {
    executor: &'a mut dyn Executor,
    candidate: usize,
}

impl Pair<'_> {
    fn redirect<'a>(&self, request: &Request<'a>) -> Request<'a> {
        let target = [0, self.candidate][request.target];
        Request { target, ..*request }
    }
}

impl Executor for Pair<'_> {
    fn sample(&mut self, request: &Request<'_>) -> Result<Measurement, SampleError> {
        self.executor.sample(&self.redirect(request))
    }

    fn duet(&mut self, requests: &[Request<'_>; 2]) -> DuetResult {
        self.executor.duet(&requests.map(|it| self.redirect(&it)))
    }
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    check_directory(&args.sampling.out)?;
    for (_, folder) in RUNS {
        check_directory(&args.sampling.out.join(folder))?;
    }
    let options = args.builds.add_to(args.chrome.options()?);
    let interrupt = options.interrupt.clone();
    let mut workloads = lab::workloads(&args.sampling)?;
    let mut targets =
        lab::prepare_targets(std::slice::from_ref(&args.target), &workloads, &options)?;
    if workloads.is_empty() {
        workloads.extend(default_workloads(&targets).into_iter().next());
    }
    targets.extend([
        targets[0].clone(),
        targets[0].with_planted_slowdown(args.slowdown),
    ]);
    let Lab { run, mut executor } = Lab::in_browser(targets, workloads, &args.sampling, options)?;

    // Two runs, since each should stop as soon as a user's would.
    let mut reports = Vec::new();
    for (candidate, folder) in RUNS {
        console::note(format_args!(
            "Run {candidate} of 2, against the {folder} copy. The time left is this run's."
        ));
        let targets = vec![run.targets[0].clone(), run.targets[candidate].clone()];
        let recorder = Recorder::start(
            args.sampling.out.join(folder),
            Run {
                targets,
                ..run.clone()
            },
        )?;
        let mut pair = Pair {
            executor: executor.as_mut(),
            candidate,
        };
        let (report, cut_short) = lab::measure(recorder, &mut pair, interrupt.clone());
        if let Some(status) = cut_short {
            return Ok(status);
        }
        reports.push(report);
    }
    drop(executor);

    let both = Report::new(reports.iter().flat_map(|it| it.runs()).cloned().collect());
    planlab_rounds::write_report(&args.sampling.out, both.runs(), &both.files()?)?;
    let planted = format!("a planted {}%", args.slowdown);
    console::print(&format!(
        "{}\n{}\n{}{}",
        both.terminal(console::wants_colour()),
        reports[0].resolution(),
        findings(&reports[0], "identical code", Verdict::Same),
        findings(&reports[1], &planted, Verdict::Worse),
    ))?;
    Ok(status::announce(Decision::of_run(&both, None)))
}

/// A sentence for each row: whether it got the verdict that is known to be `right`, and how soon.
fn findings(report: &Report, subject: &str, right: Verdict) -> String {
    let run = &report.runs()[0];
    let sentence = |row: &Comparison| {
        let samples = run
            .samples
            .iter()
            .filter(|it| run.rows[it.row].workload == row.workload);
        let seconds: f64 = samples.map(|sample| sample.seconds).sum();
        let outcome = match (row.verdict, row.smallest_change) {
            (Verdict::Unresolved, Some(change)) => {
                format!("unresolved within {:.1}%", change * 100.0)
            }
            (Verdict::Unresolved, None) => "unresolved".to_owned(),
            (verdict, _) if verdict == right => format!("rightly called {}", verdict.name()),
            (verdict, _) => format!("wrongly called {}", verdict.name()),
        };
        let (workload, metric) = (plain(&row.workload), row.metric.name());
        format!("{workload} {metric}: {subject} was {outcome} after {seconds:.0} s.\n")
    };
    report
        .comparisons()
        .filter(|row| row.cause.is_none())
        .map(sentence)
        .collect()
}
