//! Follows a page's main thread from core to core, by what `/proc` says of it.

use std::hint::black_box;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use procfs::process::{Process, Task, all_processes};
use rustix::thread::{CpuSet, sched_setaffinity};

use super::{PERIOD, Reading, now};

/// Reads the core of whichever renderer is running, until `owner` is gone.
pub(super) fn follow(process_group: u32, owner: &Receiver<()>) -> Vec<Reading> {
    let mut threads = main_threads(process_group);
    let (mut readings, mut pinned_to) = (Vec::new(), None);
    let period = Duration::from_secs_f64(PERIOD / 1000.0);
    while owner.recv_timeout(period) == Err(RecvTimeoutError::Timeout) {
        let running = |(at, thread)| Some((at, core_if_running(thread)?));
        let Some((at, core)) = threads.iter().enumerate().find_map(running) else {
            continue;
        };
        // The others are idle spares, which need not be read each time.
        threads.swap(0, at);
        if pinned_to == Some(core) || move_to(core) {
            pinned_to = Some(core);
            let (at, time) = (now(), time_loop());
            readings.push(Reading { at, time });
        }
    }
    readings
}

fn main_threads(process_group: u32) -> Vec<Task> {
    let is_ours = |process: &Process| {
        let group = process.stat().map(|stat| stat.pgrp.cast_unsigned());
        group.is_ok_and(|group| group == process_group)
    };
    // Chrome rewrites its children's arguments as one string.
    let is_renderer = |process: &Process| {
        let arguments = process.cmdline().unwrap_or_default();
        arguments.iter().any(|it| it.contains("--type=renderer"))
    };
    let processes = all_processes().into_iter().flatten().flatten();
    processes
        .filter(|process| is_ours(process) && is_renderer(process))
        .filter_map(|process| process.task_main_thread().ok())
        .collect()
}

fn core_if_running(thread: &Task) -> Option<usize> {
    let stat = thread.stat().ok().filter(|stat| stat.state == 'R')?;
    usize::try_from(stat.processor?).ok()
}

fn move_to(core: usize) -> bool {
    let mut cores = CpuSet::new();
    core < CpuSet::MAX_CPU && {
        cores.set(core);
        sched_setaffinity(None, &cores).is_ok()
    }
}

/// Independent loads and stores, which slow down as real code does when a sibling shares the core.
/// The first round refills the caches, so that what the page left in them plays no part.
fn time_loop() -> f64 {
    let mut cells = [0_u32; 512];
    let mut round = || {
        for cell in &mut cells {
            *cell = black_box(*cell).wrapping_add(1);
        }
    };
    round();
    let began = Instant::now();
    (0..12).for_each(|_| round());
    let time = began.elapsed().as_secs_f64() * 1000.0;
    black_box(&cells);
    time
}
