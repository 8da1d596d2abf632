//! Links what runs on another thread, or in another task, to the member that is likely to have started it.
//!
//! No hook sees every pool and executor. So a member that hands out work stays listed until the test's own call
//! returns, and a stack that begins meanwhile is taken for its work.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::calls::add_causes;
use crate::frames::Frame;
use crate::plan::{Site, Text};

#[derive(Clone, Copy)]
pub struct Origin {
    pub call: u64,
}

struct Spawner {
    ticket: u64,
    site: &'static Site,
    call: u64,
    is_on_main: bool,
    causes: Vec<Text>,
}

static SPAWNERS: Mutex<Vec<Spawner>> = Mutex::new(Vec::new());
static COUNT: AtomicUsize = AtomicUsize::new(0);
static TICKETS: AtomicU64 = AtomicU64::new(0);

fn spawners() -> MutexGuard<'static, Vec<Spawner>> {
    SPAWNERS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn list(frame: &Frame, is_on_main: bool) -> u64 {
    let ticket = TICKETS.fetch_add(1, Relaxed);
    spawners().push(Spawner { ticket, site: frame.site, call: frame.id, is_on_main, causes: Vec::new() });
    COUNT.fetch_add(1, Relaxed);
    ticket
}

pub fn unlist(ticket: u64) {
    spawners().retain(|spawner| spawner.ticket != ticket);
    COUNT.fetch_sub(1, Relaxed);
}

/// The main thread works for nobody, but may run the tasks of a member that is suspended on it.
pub fn origin_of(site: &'static Site, is_on_main: bool) -> Option<Origin> {
    if COUNT.load(Relaxed) == 0 {
        return None;
    }
    let fits = |spawner: &&Spawner| !std::ptr::eq(spawner.site, site) && (spawner.is_on_main || !is_on_main);
    spawners().iter().rfind(fits).map(|spawner| Origin { call: spawner.call })
}

/// Tells all of them, since a wrong guess must not hide a change.
pub fn report(causes: &[Text]) {
    for spawner in spawners().iter_mut() {
        add_causes(&mut spawner.causes, causes);
    }
}

/// The edits that ran elsewhere since this was last asked.
pub fn take_causes(ticket: u64) -> Vec<Text> {
    let mut spawners = spawners();
    let spawner = spawners.iter_mut().find(|spawner| spawner.ticket == ticket);
    spawner.map(|spawner| std::mem::take(&mut spawner.causes)).unwrap_or_default()
}
