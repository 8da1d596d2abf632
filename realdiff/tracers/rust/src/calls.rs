//! One traced call: its inputs, its outcome, and the line that is written about it.

use std::fmt::Write;
use std::sync::atomic::Ordering::Relaxed;

use crate::arguments::Argument;
use crate::effects::Effects;
use crate::frames::Thread;
use crate::json::{mix, quoted, strings, DIGEST_MASK};
use crate::plan::{Plan, Site, Text};
use crate::values::{Item, Reader, Reading, Value, TRUNCATED, UNIT};
use crate::writer;

/// In fields. The first read of a member in a test may be huge; the next ones share a pool.
const FIRST_READ: isize = 2_000_000;
const FLOOR: isize = 64;
/// No caller will read what a test's own call left behind.
const DIRECT_FACTOR: isize = 40;

#[derive(Default)]
pub struct Call {
    /// It is edited, or reads what is.
    pub is_seed: bool,
    /// A seed ran in it.
    pub is_reached: bool,
    pub is_digested: bool,
    pub is_valued: bool,
    /// It gets a line, if calls are recorded.
    pub is_kept: bool,
    /// The id of the seed that called it, if it is an unedited helper of one.
    pub helper: u64,
    pub causes: Vec<Text>,
    pub inputs: Option<Reading>,
    pub effects: Option<Effects>,
}

#[derive(Clone, Copy)]
pub enum Ending<'a> {
    Return(&'a dyn Value),
    /// It returned something that its probe was not shown.
    Unseen,
    Panic,
    Unfinished,
}

/// Each has a pool of its own.
#[derive(Clone, Copy)]
pub enum Purpose {
    Inputs,
    Outcome,
    ReachedOutcome,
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

/// Says whether any was new.
pub fn add_causes(known: &mut Vec<Text>, causes: &[Text]) -> bool {
    let count = known.len();
    for cause in causes {
        if !known.contains(cause) {
            known.push(cause);
        }
    }
    known.len() > count
}

impl Thread {
    pub fn allowance(&self, position: usize, call: &Call) -> Allowance {
        let (site, is_direct) = (self.frames[position].site, self.is_direct(position));
        let pool = self.plan.pool * if is_direct && call.is_seed { DIRECT_FACTOR } else { 1 };
        // A caller that is neither compared by the survey nor called by the test can only be a consequence.
        let is_bystander = !(call.is_seed || is_direct || site.is_differing || call.is_digested);
        Allowance { plan: self.plan, site, pool, first: if is_bystander { pool } else { FIRST_READ } }
    }

    pub fn read_inputs(&mut self, top: usize, arguments: &[&dyn Argument]) {
        let Some(mut call) = self.frames[top].call.take() else { return };
        let allowance = self.allowance(top, &call);
        let mut reader = allowance.reader(Purpose::Inputs);
        for (name, argument) in self.frames[top].site.parameters.iter().zip(arguments) {
            let item = reader.read_root(|reader| (**argument).read(reader));
            reader.add_root(name, &item);
        }
        call.inputs = Some(allowance.spend(Purpose::Inputs, reader));
        self.frames[top].call = Some(call);
    }

    /// Digests and records the call of the top frame, as far as is wanted. Says why its values were partial.
    pub fn conclude(&mut self, top: usize, call: &mut Call, ending: Ending) -> u8 {
        let (plan, site, allowance) = (self.plan, self.frames[top].site, self.allowance(top, call));
        let effects = call.effects.take().and_then(|effects| effects.finish(site, allowance, ending));
        if effects.is_some() && call.helper != 0 {
            (call.is_kept, call.is_valued) = (true, true);
        }
        let is_recorded = plan.records && call.is_kept;
        if !(call.is_digested || is_recorded) {
            return 0;
        }
        let outcome = call.is_valued.then(|| self.read_outcome(top, call.is_reached, allowance, ending));
        let mut digest = mix(u64::from(matches!(ending, Ending::Panic)), outcome.as_ref().map_or(0, |it| it.digest));
        if let Some((effects, _)) = effects.as_ref().filter(|_| call.is_seed) {
            digest = mix(digest, effects.digest);
        }
        let partial = outcome.as_ref().map_or(0, |outcome| outcome.partial);
        if call.is_digested {
            writer::add_to_summary(plan, site, digest, partial, self.is_ordered(top));
        }
        if is_recorded {
            let mut line = self.describe(top, call, digest);
            if let Some(outcome) = outcome {
                let _ = write!(line, r#","outcome":{},"cut":{}"#, outcome.json, partial & TRUNCATED != 0);
            }
            if let Some((effects, replaced)) = effects {
                let _ = write!(line, r#","effects":{},"replaced":[{}]"#, effects.json, replaced.join(","));
            }
            writer::add_call(plan, site, &(line + "}"));
        }
        partial
    }

    fn is_ordered(&self, top: usize) -> bool {
        self.is_main && !self.frames[top].is_async && !self.frames[0].is_async
    }

    fn read_outcome(&self, top: usize, is_reached: bool, allowance: Allowance, ending: Ending) -> Reading {
        let purpose = if is_reached { Purpose::ReachedOutcome } else { Purpose::Outcome };
        let mut reader = allowance.reader(purpose);
        let (key, result): (_, Item) = match (ending, &self.panic_message) {
            (Ending::Unfinished, _) => return reader.finish(),
            (Ending::Return(value), _) => ("return", value.read(&mut reader)),
            (Ending::Unseen, _) => ("return", reader.withheld()),
            (Ending::Panic, Some(message)) => ("raise", reader.record("panic", &[("*", message)])),
            (Ending::Panic, None) => ("raise", reader.opaque("panic")),
        };
        reader.add_root(key, &result);
        let frame = &self.frames[top];
        for (position, kept) in &self.kept[frame.first_kept..] {
            // SAFETY: the call's own probe is what ends it.
            if let Some(item) = reader.read_root(|reader| unsafe { kept.read(reader) }) {
                reader.add_root(frame.site.parameters.get(*position).unwrap_or(&""), &item);
            }
        }
        allowance.spend(purpose, reader)
    }

    /// The start of a call's line. Its parent must get one too.
    fn describe(&mut self, top: usize, call: &Call, digest: u64) -> String {
        let (id, site) = (self.frames[top].id, self.frames[top].site);
        let name = quoted(site.name);
        let mut line = format!(r#"{{"e":"call","id":{id},"member":{name},"out":{}"#, digest & DIGEST_MASK);
        let nearest = self.frames[..top].iter().rposition(|frame| frame.call.is_some());
        let mut parent = self.frames[0].origin.map_or(0, |origin| origin.call);
        if let Some(frame) = nearest.map(|position| &mut self.frames[position]) {
            parent = frame.id;
            frame.call.iter_mut().for_each(|call| call.is_kept = true);
        }
        let between = self.frames[nearest.map_or(0, |position| position + 1)..top].iter();
        let via = between.filter(|frame| !frame.site.is_excluded).map(|frame| frame.site.name);
        let _ = write!(line, r#","parent":{parent},"helper":{},"via":{}"#, call.helper, strings(via));
        let mut causes = call.causes.clone();
        causes.sort_unstable();
        let _ = write!(line, r#","causes":{}"#, strings(causes));
        let flags = [
            ("seed", call.is_seed),
            ("direct", self.is_direct(top)),
            ("concurrent", !self.is_ordered(top)),
            ("stateful", !site.statics.is_empty()),
        ];
        for (flag, _) in flags.iter().filter(|(_, is_set)| *is_set) {
            let _ = write!(line, r#","{flag}":true"#);
        }
        if let Some(inputs) = &call.inputs {
            let _ = write!(line, r#","in":{},"inputs":{}"#, inputs.digest & DIGEST_MASK, inputs.json);
        }
        line
    }
}
