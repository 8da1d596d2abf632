//! Decides which calls are traced. It sleeps until a seed runs: edited code, or a reader of something edited.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::arguments::{Argument, Kept};
use crate::calls::{add_causes, Call, Ending};
use crate::frames::{Frame, Thread};
use crate::plan::{Site, Text};
use crate::{spawners, writer};

/// Readers of shared state are recorded to find the lowest member that a stored value changes.
const STATEFUL_CALLS: u32 = 50;

static IDS: AtomicU64 = AtomicU64::new(1);
static HAS_WOKEN: AtomicBool = AtomicBool::new(false);
/// The test was handed something edited that could not be read, so all that it calls from then on is digested.
static HAS_WIDENED: AtomicBool = AtomicBool::new(false);

pub fn widen() {
    HAS_WIDENED.store(true, Relaxed);
}

impl Frame {
    /// Digests the outcome of a call, which may be running already.
    fn attach(&mut self) -> &mut Call {
        let call = self.call.get_or_insert_with(Box::default);
        (call.is_digested, call.is_valued, call.is_kept) = (true, true, true);
        call
    }

    pub fn is_seed(&self) -> bool {
        self.call.as_ref().is_some_and(|call| call.is_seed)
    }
}

impl Thread {
    /// Returns the depth of the new frame, counted from one.
    #[inline]
    pub fn enter(&mut self, site: &'static Site, arguments: &[&dyn Argument], is_async: bool) -> usize {
        let (top, first_kept) = (self.frames.len(), self.kept.len());
        let (call, spawned, origin) = (None, None, None);
        self.frames.push(Frame { site, id: 0, first_kept, call, is_async, is_const: false, spawned, origin });
        let is_dormant = site.is_dormant && top > 0;
        let is_read = !is_dormant && self.wake(top, arguments);
        for (position, argument) in arguments.iter().enumerate() {
            if let Some(kept) = (**argument).keep(is_read) {
                self.kept.push((position, if site.may_free { Kept::Lost } else { kept }));
            }
        }
        top + 1
    }

    /// Says whether the outcome of the call that has just begun is sure to be read.
    #[inline(never)]
    fn wake(&mut self, top: usize, arguments: &[&dyn Argument]) -> bool {
        let (plan, site) = (self.plan, self.frames[top].site);
        if plan.records {
            self.frames[top].id = IDS.fetch_add(1, Relaxed);
        }
        if top == 0 {
            self.frames[top].origin = spawners::origin_of(site, self.is_main);
        }
        if plan.reach {
            site.has_run.store(true, Relaxed);
        }
        if site.is_excluded {
            if site.is_seed {
                writer::note_causes(&site.causes);
                self.reach(top, &site.causes, true);
            }
            return false;
        }
        if site.is_seed {
            self.start_seed(top);
        } else if plan.records || plan.is_wide || HAS_WIDENED.load(Relaxed) {
            self.start_other(top);
        }
        if site.spawns {
            self.start_spawner(top);
        }
        let is_read = self.frames[top].call.as_ref().is_some_and(|call| call.is_valued);
        if is_read && plan.records {
            self.read_inputs(top, arguments);
        }
        if self.open_seeds > 0 && !site.statics.is_empty() {
            self.touch(&site.statics);
        }
        is_read
    }

    pub fn is_direct(&self, position: usize) -> bool {
        position == 0 && self.frames[0].origin.is_none()
    }

    fn start_seed(&mut self, top: usize) {
        let site = self.frames[top].site;
        writer::note_causes(&site.causes);
        // A helper that one side lacks is answered for by the edited member that runs it.
        if site.is_one_sided && self.frames[..top].iter().rev().any(|each| each.is_seed() && each.site.in_edited_file) {
            writer::add_to_summary(self.plan, site, 0, 0, false);
            return;
        }
        self.reach(top, &site.causes, false);
        // What it starts has no probe if it is a closure, and may go on after it.
        if site.spawns {
            widen();
            self.reach(top.min(1), &site.causes, true);
        }
        let helper = self.seed_served_by(top);
        let call = self.frames[top].attach();
        (call.is_seed, call.is_reached, call.helper, call.causes) = (true, true, helper, site.causes.clone());
        self.open_seeds += 1;
        self.collect_effects(top);
    }

    /// A member that is no seed, while recording or tracing widely.
    fn start_other(&mut self, top: usize) {
        let (plan, site, is_direct) = (self.plan, self.frames[top].site, self.is_direct(top));
        let is_digested = plan.exhaustive || (is_direct && (plan.is_wide || HAS_WIDENED.load(Relaxed)));
        let is_kept = match plan.is_brief {
            true => site.is_differing,
            false => is_digested || (plan.records && (is_direct || site.is_watched || reads_state(site))),
        };
        let helper = self.seed_served_by(top);
        if is_digested || is_kept || helper != 0 {
            let is_valued = is_kept || is_digested;
            self.frames[top].call = Some(Box::new(Call { is_digested, is_kept, is_valued, helper, ..Call::default() }));
        }
        if helper != 0 {
            self.collect_effects(top);
        }
    }

    fn start_spawner(&mut self, top: usize) {
        let frame = &mut self.frames[top];
        frame.spawned = Some(spawners::list(frame, self.is_main));
        if self.plan.records {
            frame.call.get_or_insert_with(Box::default).is_kept = true;
        }
    }

    /// The id of the seed that calls this unedited member, itself or through more of the edited files.
    fn seed_served_by(&self, top: usize) -> u64 {
        if self.open_seeds == 0 || self.frames[top].site.in_edited_file {
            return 0;
        }
        let nearest = self.frames[..top].iter().rfind(|frame| frame.is_seed() || !frame.site.in_edited_file);
        nearest.filter(|frame| frame.is_seed()).map_or(0, |frame| frame.id)
    }

    /// Something edited is in use above the first `depth` frames: follow its result into the lowest caller outside
    /// the edited files. With `nearest`, the innermost of them is digested in any case.
    pub fn reach(&mut self, depth: usize, causes: &[Text], mut nearest: bool) {
        HAS_WOKEN.store(true, Relaxed);
        let mut is_searching = true;
        for frame in self.frames[..depth].iter_mut().rev().filter(|frame| !frame.site.is_excluded) {
            let (site, was_reached) = (frame.site, frame.call.as_ref().is_some_and(|call| call.is_reached));
            if !site.is_above_seed.load(Relaxed) {
                site.is_above_seed.store(true, Relaxed);
            }
            if is_searching && (nearest || !site.in_edited_file) {
                (is_searching, nearest) = (nearest && site.in_edited_file, false);
                frame.attach();
            }
            if let Some(call) = &mut frame.call {
                call.is_reached = true;
                if !add_causes(&mut call.causes, causes) && was_reached && (call.is_seed || !is_searching) {
                    return;
                }
            }
        }
        match self.frames.first().and_then(|frame| frame.origin) {
            Some(_) => spawners::report(causes),
            None if is_searching => writer::note_exposure(),
            None => {}
        }
    }

    /// Ends the frame at `depth` if that takes no more than forgetting it, as it mostly does.
    #[inline]
    pub fn leave_dormant(&mut self, depth: usize) -> bool {
        let is_top = self.frames.len() == depth;
        let is_plain = |frame: &&Frame| is_top && frame.call.is_none() && frame.spawned.is_none() && !frame.site.prints;
        let Some(frame) = self.frames.last().filter(is_plain) else { return false };
        while self.kept.len() > frame.first_kept {
            self.kept.pop();
        }
        // It has no call, and so owns nothing.
        std::mem::forget(self.frames.pop());
        true
    }

    /// Ends the frame at `depth`, and any above it that could not end themselves.
    pub fn leave(&mut self, depth: usize, ending: Ending) {
        while self.frames.len() > depth {
            self.finish(Ending::Unfinished);
        }
        if self.frames.len() == depth {
            self.finish(ending);
        }
    }

    fn finish(&mut self, ending: Ending) {
        let top = self.frames.len() - 1;
        if let Some(ticket) = self.frames[top].spawned {
            self.hand_down(top, ticket);
        }
        if let Some(call) = self.frames[top].call.take() {
            self.finish_call(top, call, ending);
        }
        self.kept.truncate(self.frames[top].first_kept);
        self.frames.truncate(top);
    }

    fn finish_call(&mut self, top: usize, mut call: Box<Call>, ending: Ending) {
        self.open_seeds -= usize::from(call.is_seed);
        let partial = self.conclude(top, &mut call, ending);
        // What could not be read here, such as a closure, may show in what a caller makes of it.
        if partial != 0 && call.is_reached {
            match self.frames[..top].iter_mut().rfind(|frame| !frame.site.is_excluded) {
                Some(caller) => {
                    let caller = caller.attach();
                    caller.is_reached = true;
                    add_causes(&mut caller.causes, &call.causes);
                }
                None => widen(),
            }
        }
    }

    /// Work that a member started may outlive it, and then its caller answers for it.
    fn hand_down(&mut self, top: usize, ticket: u64) {
        let causes = spawners::take_causes(ticket);
        if !causes.is_empty() {
            self.reach(top + 1, &causes, false);
        }
        let Some(caller) = self.frames[..top].last_mut() else {
            return spawners::unlist(ticket);
        };
        if let Some(earlier) = caller.spawned.replace(ticket) {
            let causes = spawners::take_causes(earlier);
            spawners::unlist(earlier);
            if !causes.is_empty() {
                self.reach(top, &causes, false);
            }
        }
    }
}

fn reads_state(site: &Site) -> bool {
    !site.statics.is_empty() && HAS_WOKEN.load(Relaxed) && site.stateful_calls.fetch_add(1, Relaxed) < STATEFUL_CALLS
}
