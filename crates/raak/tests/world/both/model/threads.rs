//! Queries from several threads and a pool at once.

use super::*;
use rayon::ThreadPool;
use std::sync::{Barrier, mpsc};
use std::time::Duration;

/// Starts `work` together on this thread, on another, and on each of the pool's. Each gets its own number.
pub fn at_once(pool: &ThreadPool, work: impl Fn(u64) + Sync) {
    let start = Barrier::new(pool.current_num_threads() + 2);
    let work = |number: usize| {
        start.wait();
        work(number as u64);
    };
    std::thread::scope(|scope| {
        scope.spawn(|| work(1));
        scope.spawn(|| pool.broadcast(|thread| work(2 + thread.index())));
        work(0);
    });
}

/// So many that the first query has work that is worth sharing with the global pool, whose threads also ask.
#[test]
fn a_large_crowd_that_has_jumped_answers_every_thread() {
    let (finished, wait) = mpsc::channel();
    std::thread::spawn(move || {
        let place = |index: usize, row: usize| xy(2.0 * (index % 300) as f32, 2.0 * (index / 300 + row) as f32);
        let mut world = World::new();
        let ids: Vec<_> = (0..70_000).map(|at| world.insert(Body::new(ball(0.5)).at(place(at, 0))).unwrap()).collect();
        for row in [300, 600] {
            ids.iter().enumerate().for_each(|(at, &id)| world.set_position(id, place(at, row)).unwrap());
            let ask = |at: usize| assert_eq!(only(world.bodies_at(place(at, row), Filter::default())), ids[at]);
            rayon::in_place_scope(|scope| {
                scope.spawn_broadcast(|_, thread| {
                    // This thread's query must come first.
                    std::thread::sleep(Duration::from_millis(1));
                    ask(1 + thread.index());
                });
                ask(0);
            });
        }
        finished.send(()).unwrap();
    });
    wait.recv_timeout(Duration::from_secs(60)).expect("the queries must all return");
}
