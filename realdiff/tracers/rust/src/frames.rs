//! Each thread's stack of the members that are running.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::arguments::Kept;
use crate::calls::Call;
use crate::plan::{plan, Plan, Site};
use crate::spawners::Origin;

pub struct Frame {
    pub site: &'static Site,
    /// Zero unless calls are recorded.
    pub id: u64,
    /// Where its arguments start among those that the thread keeps.
    pub first_kept: usize,
    /// Only a call that is digested or recorded has one.
    pub call: Option<Box<Call>>,
    pub is_async: bool,
    /// It is of a `const fn`, which cannot notice a panic.
    pub is_const: bool,
    /// Its ticket among the spawners, if it or a callee has started a thread or task.
    pub spawned: Option<u64>,
    /// For the first frame of a thread or task: what is taken to have started it.
    pub origin: Option<Origin>,
}

pub struct Thread {
    pub plan: &'static Plan,
    pub frames: Vec<Frame>,
    /// Each with its position among the parameters.
    pub kept: Vec<(usize, Kept)>,
    pub open_seeds: usize,
    /// The test itself runs here, or a child's `main`.
    pub is_main: bool,
    pub panic_message: Option<String>,
}

// With no destructors, as the project's own thread-locals call members from theirs.
#[thread_local]
static THREAD: Cell<*mut Thread> = Cell::new(std::ptr::null_mut());
#[thread_local]
static IS_BUSY: Cell<bool> = Cell::new(false);
static HAS_WORKERS: AtomicBool = AtomicBool::new(false);

/// Does nothing without a plan, or from within another call of this: what we cause ourselves is not traced.
#[inline]
pub fn with_thread<R>(work: impl FnOnce(&mut Thread) -> R) -> Option<R> {
    let plan = plan()?;
    if IS_BUSY.replace(true) {
        return None;
    }
    if THREAD.get().is_null() {
        THREAD.set(Box::into_raw(Box::new(Thread::new(plan))));
    }
    // SAFETY: it is never freed, and the flag makes this the only reference.
    let result = work(unsafe { &mut *THREAD.get() });
    IS_BUSY.set(false);
    Some(result)
}

/// For hooks, which may be called on any thread at any moment: only where a member has run before.
pub fn with_known_thread(work: impl FnOnce(&mut Thread)) {
    if !THREAD.get().is_null() {
        with_thread(work);
    }
}

/// Whether members have run on any thread but the main one.
pub fn has_workers() -> bool {
    HAS_WORKERS.load(Relaxed)
}

impl Thread {
    #[cold]
    fn new(plan: &'static Plan) -> Thread {
        // The test harness names a test's thread after it.
        let is_main = std::thread::current().name().is_some_and(|name| name == "main" || plan.test.ends_with(name));
        HAS_WORKERS.fetch_or(!is_main, Relaxed);
        Thread { plan, frames: Vec::new(), kept: Vec::new(), open_seeds: 0, is_main, panic_message: None }
    }
}
