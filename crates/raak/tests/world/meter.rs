//! An allocator that counts, and caps, what the threads of one pool allocate.
#![expect(unsafe_code, reason = "an allocator cannot be written without it")]

use rayon::{ThreadPool, ThreadPoolBuilder};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, AtomicUsize, Ordering::Relaxed};

pub struct Meter {
    pool: ThreadPool,
    account: &'static Account,
}

#[derive(Default)]
struct Account {
    allocations: AtomicUsize,
    /// Signed, since the pool may free what another thread allocated.
    bytes: AtomicIsize,
    peak: AtomicIsize,
    cap: isize,
}

thread_local! {
    static ACCOUNT: Cell<Option<&'static Account>> = const { Cell::new(None) };
}

impl Meter {
    /// An allocation that would pass `cap` bytes fails, which aborts the process.
    pub fn new(threads: usize, cap: usize) -> Self {
        let account = &*Box::leak(Box::new(Account { cap: cap as isize, ..Account::default() }));
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.broadcast(|_| ACCOUNT.set(Some(account)));
        Self { pool, account }
    }

    pub fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.install(work)
    }

    pub fn allocations(&self) -> usize {
        self.account.allocations.load(Relaxed)
    }

    pub fn bytes(&self) -> usize {
        self.account.bytes.load(Relaxed) as usize
    }

    pub fn peak_bytes(&self) -> usize {
        self.account.peak.load(Relaxed) as usize
    }
}

/// Returns whether the cap allows it.
fn charge(change: isize) -> bool {
    ACCOUNT.get().is_none_or(|account| {
        let bytes = account.bytes.fetch_add(change, Relaxed) + change;
        account.allocations.fetch_add(usize::from(change > 0), Relaxed);
        account.peak.fetch_max(bytes, Relaxed);
        bytes <= account.cap
    })
}

struct Metered;

#[global_allocator]
static ALLOCATOR: Metered = Metered;

// SAFETY: each call goes to the system's allocator unchanged, or fails with a null pointer.
unsafe impl GlobalAlloc for Metered {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if charge(layout.size() as isize) { unsafe { System.alloc(layout) } } else { std::ptr::null_mut() }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match charge(size as isize - layout.size() as isize) {
            true => unsafe { System.realloc(block, layout, size) },
            false => std::ptr::null_mut(),
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        charge(-(layout.size() as isize));
        unsafe { System.dealloc(block, layout) }
    }
}
