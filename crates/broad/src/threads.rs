//! How work is done, which no result depends on: the vector instructions, the thresholds, and the only use of rayon.

use fearless_simd::Level;

const MAX_TASKS: usize = 16;

/// Tests change these, to reach every path with few boxes.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Tuning {
    pub simd: Level,
    /// Every threshold is divided by this.
    pub divisor: usize,
    /// Whether to keep off the thread pool.
    pub is_serial: bool,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { simd: Level::try_detect().unwrap_or(Level::baseline()), divisor: 1, is_serial: false }
    }
}

#[doc(hidden)]
impl Tuning {
    #[inline]
    pub fn threshold(&self, usual: usize) -> usize {
        if self.divisor == 1 { usual } else { (usual / self.divisor).max(1) }
    }

    /// The number of tasks worth making of `work` items, if a task should have at least `min` of them.
    #[inline]
    pub fn task_count(&self, work: usize, min: usize) -> usize {
        let tasks = (work / self.threshold(min)).min(MAX_TASKS);
        if tasks < 2 || self.is_serial { 1 } else { tasks.min(thread_count()) }
    }
}

fn thread_count() -> usize {
    #[cfg(feature = "parallel")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "parallel"))]
    return 1;
}

/// Runs every task. The calling thread takes the first, so it works while the pool wakes.
pub fn for_each_task<T: Send>(mut tasks: impl Iterator<Item = T> + Send, run: impl Fn(T) + Sync) {
    let Some(first) = tasks.next() else { return };
    #[cfg(feature = "parallel")]
    if let Some(second) = tasks.next() {
        return pool::fan_out(first, second, tasks, &run);
    }
    run(first);
    tasks.for_each(run);
}

#[cfg(feature = "parallel")]
mod pool {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    use std::time::{Duration, Instant};

    /// About what it costs a thread to sleep and be woken.
    const PATIENCE: Duration = Duration::from_micros(100);

    pub fn fan_out<T: Send>(first: T, second: T, rest: impl Iterator<Item = T> + Send, run: &(impl Fn(T) + Sync)) {
        if rayon::current_thread_index().is_some() {
            rayon::join(|| run(first), || spread(second, rest, run));
            return;
        }
        let is_done = AtomicBool::new(false);
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| {
                spread(second, rest, run);
                is_done.store(true, Relaxed);
            });
            run(first);
            let start = Instant::now();
            while !is_done.load(Relaxed) && start.elapsed() < PATIENCE {
                std::thread::yield_now();
            }
        });
    }

    /// `join` keeps its jobs on the stack, where a scope would allocate each.
    fn spread<T: Send>(task: T, mut rest: impl Iterator<Item = T> + Send, run: &(impl Fn(T) + Sync)) {
        match rest.next() {
            Some(next) => _ = rayon::join(|| run(task), || spread(next, rest, run)),
            None => run(task),
        }
    }
}
