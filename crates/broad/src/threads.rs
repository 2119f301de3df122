//! The only use of rayon. Work is cut the same way on every run, so each task's buffers settle at one size.

/// The most that [`task_count`] gives.
pub const MOST_TASKS: usize = 16;

/// The number of tasks worth making of `work` items, if a task should have at least `least` of them.
pub fn task_count(work: usize, least: usize) -> usize {
    let tasks = (work / least).min(MOST_TASKS);
    if tasks < 2 { 1 } else { tasks.min(thread_count()) }
}

fn thread_count() -> usize {
    #[cfg(feature = "parallel")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "parallel"))]
    return 1;
}

/// Runs a job on a thread of the pool. From there, tasks start without putting this thread to sleep and waking it again.
pub fn in_pool<R: Send>(job: impl FnOnce() -> R + Send) -> R {
    #[cfg(feature = "parallel")]
    return rayon::scope(|_| job());
    #[cfg(not(feature = "parallel"))]
    return job();
}

/// Runs every task, wherever the caller's pool has room. A single one runs on this thread.
pub fn for_each_task<T: Send>(tasks: impl Iterator<Item = T> + Send, run: impl Fn(T) + Sync) {
    #[cfg(feature = "parallel")]
    {
        // `join` keeps its jobs on the stack, where a scope would allocate each.
        fn spread<T: Send>(task: T, mut rest: impl Iterator<Item = T> + Send, run: &(impl Fn(T) + Sync)) {
            match rest.next() {
                Some(next) => _ = rayon::join(|| run(task), || spread(next, rest, run)),
                None => run(task),
            }
        }
        let mut tasks = tasks;
        if let Some(first) = tasks.next() {
            spread(first, tasks, &run);
        }
    }
    #[cfg(not(feature = "parallel"))]
    tasks.for_each(run);
}
