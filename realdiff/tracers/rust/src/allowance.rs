//! Limits what is read of a member that is called very often.

use std::sync::atomic::Ordering::Relaxed;

use crate::calls::Call;
use crate::frames::Thread;
use crate::plan::{Plan, Site};
use crate::values::{Reader, Reading, UNIT};

/// In fields. The first read of a member in a test may be huge; the next ones share a pool.
const FIRST_READ: isize = 2_000_000;
const FLOOR: isize = 64;
/// No caller will read what a test's own call left behind.
const DIRECT_FACTOR: isize = 40;

/// Each has a pool of its own.
#[derive(Clone, Copy)]
pub enum Purpose {
    Inputs,
    Outcome,
    ReachedOutcome,
    Yields,
    Statics,
    Effects,
}

/// How much of its values one member may have read in one test, so that hot members stay affordable.
#[derive(Clone, Copy)]
pub struct Allowance {
    plan: &'static Plan,
    site: &'static Site,
    pool: isize,
    first: isize,
}

impl Allowance {
    pub fn budget(&self, purpose: Purpose) -> isize {
        let spent = self.site.spent[purpose as usize].load(Relaxed);
        UNIT * if spent == 0 { self.first } else { FLOOR.max(self.pool - spent) }
    }

    pub fn reader(&self, purpose: Purpose) -> Reader {
        Reader::new(self.plan, self.budget(purpose))
    }

    pub fn spend(&self, purpose: Purpose, reader: Reader) -> Reading {
        let reading = reader.finish();
        if reading.cost > FLOOR * UNIT {
            self.site.spent[purpose as usize].fetch_add(reading.cost / UNIT, Relaxed);
        }
        reading
    }
}

impl Thread {
    pub fn allowance(&self, position: usize, call: &Call) -> Allowance {
        let (site, is_direct) = (self.frames[position].site, self.is_direct(position));
        let pool = self.plan.pool * if is_direct && call.is_seed { DIRECT_FACTOR } else { 1 };
        // A caller that is neither compared by the survey nor called by the test can only be a consequence.
        let is_bystander = !(call.is_seed || is_direct || site.is_differing || call.is_digested);
        Allowance { plan: self.plan, site, pool, first: if is_bystander { pool } else { FIRST_READ } }
    }
}
