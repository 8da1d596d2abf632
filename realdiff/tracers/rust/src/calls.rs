//! One traced call: its inputs, its outcome, and the line that is written about it.

use std::fmt::Write;

use crate::allowance::{Allowance, Purpose};
use crate::arguments::Argument;
use crate::effects::Effects;
use crate::frames::Thread;
use crate::json::{mix, quoted, strings, DIGEST_MASK};
use crate::plan::Text;
use crate::values::{Reading, Value, TRUNCATED};
use crate::writer;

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
    pub deferred: Option<Deferred>,
}

/// What is known of a call that has returned an iterator or a future.
#[derive(Default)]
pub struct Deferred {
    /// What it left in its arguments.
    outcome: Reading,
    ancestry: String,
    yields: Vec<String>,
    /// Of the items so far.
    digest: u64,
    partial: u8,
}

#[derive(Clone, Copy)]
pub enum Ending<'a> {
    Return(&'a dyn Value),
    /// It returned something that its probe was not shown.
    Unseen,
    /// The iterator that it returned has no more items.
    Exhausted,
    Panic,
    Unfinished,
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

    /// Keeps a call open for the iterator or future that it returns. Says whether that is worth it.
    pub fn defer(&mut self, depth: usize) -> bool {
        let top = depth - 1;
        let Some(mut call) = self.frames.get_mut(top).and_then(|frame| frame.call.take_if(|call| call.is_valued))
        else {
            return false;
        };
        let outcome = self.read_outcome(top, call.is_reached, self.allowance(top, &call), Ending::Exhausted);
        call.deferred = Some(Deferred { outcome, ancestry: self.ancestry(top), ..Deferred::default() });
        // Its arguments are free to go once it has returned.
        self.kept.truncate(self.frames[top].first_kept);
        (self.frames[top].call, self.frames[top].is_async) = (Some(call), true);
        true
    }

    pub fn add_yield(&mut self, top: usize, item: &dyn Value) {
        let Some(mut call) = self.frames.get_mut(top).and_then(|frame| frame.call.take()) else { return };
        let allowance = self.allowance(top, &call);
        let mut reader = allowance.reader(Purpose::Yields);
        let item = item.read(&mut reader);
        reader.add_root("yield", &item);
        let reading = allowance.spend(Purpose::Yields, reader);
        if let Some(deferred) = &mut call.deferred {
            deferred.digest = mix(deferred.digest, reading.digest);
            deferred.partial |= reading.partial;
            deferred.yields.extend(self.plan.records.then_some(reading.json));
        }
        // Whoever takes the item need not be the one that made the call.
        if call.is_reached && (call.is_seed || self.frames[top].site.in_edited_file) && top > 0 {
            self.reach(top, &call.causes, false);
        }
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
        let outcome = match (&call.deferred, ending) {
            (Some(deferred), Ending::Exhausted) => Some(deferred.outcome.clone()),
            _ => call.is_valued.then(|| self.read_outcome(top, call.is_reached, allowance, ending)),
        };
        let (mut digest, mut partial) = outcome.as_ref().map_or((0, 0), |outcome| (outcome.digest, outcome.partial));
        digest = mix(digest, u64::from(matches!(ending, Ending::Panic)));
        if let Some((effects, _)) = effects.as_ref().filter(|_| call.is_seed) {
            digest = mix(digest, effects.digest);
        }
        if let Some(deferred) = call.deferred.as_ref().filter(|deferred| deferred.digest != 0) {
            (digest, partial) = (mix(digest, deferred.digest), partial | deferred.partial);
        }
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
        let (key, result) = match (ending, &self.panic_message) {
            (Ending::Unfinished, _) => return reader.finish(),
            (Ending::Return(value), _) => ("return", value.read(&mut reader)),
            (Ending::Exhausted, _) => ("return", ().read(&mut reader)),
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

    /// The fields of a call's line that say who made it. Its parent must get a line too.
    fn ancestry(&mut self, top: usize) -> String {
        if !self.plan.records {
            return String::new();
        }
        let nearest = self.frames[..top].iter().rposition(|frame| frame.call.is_some());
        let mut parent = self.frames[0].origin.map_or(0, |origin| origin.call);
        if let Some(frame) = nearest.map(|position| &mut self.frames[position]) {
            parent = frame.id;
            frame.call.iter_mut().for_each(|call| call.is_kept = true);
        }
        let between = self.frames[nearest.map_or(0, |position| position + 1)..top].iter();
        let via = strings(between.filter(|frame| !frame.site.is_excluded).map(|frame| frame.site.name));
        format!(r#","parent":{parent},"via":{via},"direct":{}"#, self.is_direct(top))
    }

    /// The start of a call's line.
    fn describe(&mut self, top: usize, call: &Call, digest: u64) -> String {
        let (id, site) = (self.frames[top].id, self.frames[top].site);
        let name = quoted(site.name);
        let mut line = format!(r#"{{"e":"call","id":{id},"member":{name},"out":{}"#, digest & DIGEST_MASK);
        match &call.deferred {
            Some(deferred) => line += &format!(r#"{},"yields":[{}]"#, deferred.ancestry, deferred.yields.join(",")),
            None => line += &self.ancestry(top),
        }
        let mut causes = call.causes.clone();
        causes.sort_unstable();
        let _ = write!(line, r#","helper":{},"causes":{}"#, call.helper, strings(causes));
        let flags =
            [("seed", call.is_seed), ("concurrent", !self.is_ordered(top)), ("stateful", !site.statics.is_empty())];
        for (flag, _) in flags.iter().filter(|(_, is_set)| *is_set) {
            let _ = write!(line, r#","{flag}":true"#);
        }
        if let Some(inputs) = &call.inputs {
            let _ = write!(line, r#","in":{},"inputs":{}"#, inputs.digest & DIGEST_MASK, inputs.json);
        }
        line
    }
}
