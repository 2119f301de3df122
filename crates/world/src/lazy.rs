use alloc::boxed::Box;
use core::fmt;
use spin::mutex::SpinMutex;

/// With std, a reader that must wait for another sleeps.
#[cfg(feature = "std")]
type Once<T> = std::sync::OnceLock<T>;
#[cfg(not(feature = "std"))]
type Once<T> = spin::once::Once<T, spin::Spin>;

/// A cache that the first reader brings up to date, so that a game that never reads it never pays for it.
#[derive(Default)]
pub(crate) struct Lazy<T> {
    ready: Once<Box<T>>,
    /// The outdated value, kept for its buffers and for what is still right in it.
    outdated: SpinMutex<Option<Box<T>>>,
}

impl<T: Default> Lazy<T> {
    /// `update` must not wait for the thread pool, whose threads may be waiting here.
    #[inline]
    pub fn get(&self, update: impl FnOnce(&mut T)) -> &T {
        let renew = || {
            let mut value = self.outdated.lock().take().unwrap_or_default();
            update(&mut value);
            value
        };
        #[cfg(feature = "std")]
        return self.ready.get_or_init(renew);
        #[cfg(not(feature = "std"))]
        return self.ready.call_once(renew);
    }

    #[inline]
    pub fn is_ready(&mut self) -> bool {
        self.ready.get_mut().is_some()
    }

    pub fn outdate(&mut self) {
        #[cfg(feature = "std")]
        let ready = self.ready.take();
        #[cfg(not(feature = "std"))]
        let ready = core::mem::take(&mut self.ready).try_into_inner();
        if let Some(value) = ready {
            *self.outdated.get_mut() = Some(value);
        }
    }
}

/// A panic in an update drops the value, and the next reader starts afresh.
impl<T> core::panic::RefUnwindSafe for Lazy<T> {}

/// A clone starts empty.
impl<T: Default> Clone for Lazy<T> {
    fn clone(&self) -> Self {
        Self::default()
    }

    fn clone_from(&mut self, _: &Self) {
        self.outdate();
    }
}

impl<T> fmt::Debug for Lazy<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Lazy")
    }
}
