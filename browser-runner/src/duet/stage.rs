//! The core that a duet's two pages share, and the throttle on it.
//!
//! The throttle is a number of threads that only spin there. The kernel gives every thread an equal
//! share, so two pages and six spinners each run eight times slower. That needs no privilege.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::process::Pid;
use tokio::sync::watch;

use super::{Renderers, Sleeps};

const PAGES: usize = 2;

pub(crate) struct Stage {
    cores: Cores,
    spinners: usize,
    /// How many pages are still to come.
    awaited: watch::Sender<usize>,
    /// How many are still to finish.
    playing: Cell<usize>,
    is_over: Arc<AtomicBool>,
}

/// One page's part in a duet. Dropping it frees the other page from waiting for this one.
pub(crate) struct Place<'a> {
    stage: &'a Stage,
    progress: RefCell<Progress>,
    is_waiting: Cell<bool>,
}

enum Progress {
    Loading,
    OnStage(Renderers),
    Finished,
}

impl Stage {
    pub fn new(throttle: f64) -> Self {
        Self {
            cores: Cores::allowed(),
            spinners: (throttle.round() as usize).saturating_sub(PAGES),
            awaited: watch::Sender::new(PAGES),
            playing: Cell::new(PAGES),
            is_over: Arc::default(),
        }
    }

    /// To be called once for each of the two pages.
    pub fn place(&self) -> Place<'_> {
        Place {
            stage: self,
            progress: RefCell::new(Progress::Loading),
            is_waiting: Cell::new(false),
        }
    }

    fn start_spinners(&self) {
        for _ in 0..self.spinners {
            let (is_over, core) = (self.is_over.clone(), self.cores.stage);
            std::thread::spawn(move || {
                pin(None, &[core]);
                while !is_over.load(Ordering::Relaxed) {
                    std::hint::spin_loop();
                }
            });
        }
    }
}

impl Place<'_> {
    /// The obstacle of a page whose thread could not be moved.
    pub const REFUSED: &'static str = "runs in a browser whose threads planlab cannot move";

    /// Moves the main thread of a browser's page to the shared core, and returns once the other
    /// page is there too. Gives a watch on the thread, if it could be moved.
    pub async fn enter(&self, process_group: Option<Pid>) -> Option<Sleeps> {
        let renderers = Renderers::of(process_group);
        let Stage { cores, awaited, .. } = self.stage;
        // A helper that waited its turn among the spinners would hold the main thread up.
        renderers
            .other_threads()
            .for_each(|it| _ = pin(Some(it), &cores.others));
        let main_threads = renderers.main_threads().iter();
        let moved = main_threads
            .filter(|&&it| pin(Some(it), &[cores.stage]))
            .count();
        self.progress.replace(Progress::OnStage(renderers.clone()));
        awaited.send_modify(|pages| *pages -= 1);
        if *awaited.borrow() == 0 {
            self.stage.start_spinners();
        }
        self.is_waiting.set(true);
        let _ = awaited.subscribe().wait_for(|&pages| pages == 0).await;
        self.is_waiting.set(false);
        (moved > 0).then(|| Sleeps::watch(&renderers))
    }

    /// Whether the page's wait for the other was cut short.
    pub fn was_kept_waiting(&self) -> bool {
        self.is_waiting.get()
    }

    /// Gives the page all cores again. The throttle ends when both pages have left.
    pub fn leave(&self) {
        let stage = self.stage;
        match self.progress.replace(Progress::Finished) {
            Progress::Finished => return,
            Progress::Loading => stage.awaited.send_modify(|pages| *pages -= 1),
            Progress::OnStage(renderers) => {
                let main_threads = renderers.main_threads().iter().copied();
                for thread in main_threads.chain(renderers.other_threads()) {
                    pin(Some(thread), &stage.cores.all);
                }
            }
        }
        stage.playing.update(|pages| pages - 1);
        if stage.playing.get() == 0 {
            stage.is_over.store(true, Ordering::Relaxed);
        }
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        self.leave();
    }
}

struct Cores {
    all: Vec<usize>,
    stage: usize,
    /// All but the stage, unless that is the only one.
    others: Vec<usize>,
}

impl Cores {
    fn allowed() -> Self {
        let all = allowed_cores();
        let (stage, others) = match &all[..] {
            [] | [_] => (all.first().copied().unwrap_or(0), all.clone()),
            [others @ .., last] => (*last, others.to_vec()),
        };
        Self { all, stage, others }
    }
}

cfg_select! {
    target_os = "linux" => {
        use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

        fn allowed_cores() -> Vec<usize> {
            let allowed = sched_getaffinity(None).unwrap_or_default();
            (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).collect()
        }

        /// Keeps a thread, or else the calling one, to `cores`. Fails if the thread has ended.
        fn pin(thread: Option<Pid>, cores: &[usize]) -> bool {
            let mut set = CpuSet::new();
            cores.iter().for_each(|&core| set.set(core));
            sched_setaffinity(thread, &set).is_ok()
        }
    }
    _ => {
        fn allowed_cores() -> Vec<usize> {
            Vec::new()
        }

        fn pin(_: Option<Pid>, _: &[usize]) -> bool {
            false
        }
    }
}
