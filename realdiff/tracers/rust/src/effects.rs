//! What a call does besides returning: its output, its I/O and the statics that it writes.

use std::collections::BTreeMap;
use std::io::Write;

use crate::allowance::{Allowance, Purpose};
use crate::calls::Ending;
use crate::frames::{has_workers, Thread};
use crate::json::{digest_of, mix};
use crate::plan::{plan, Site};
use crate::statics::{Look, Snapshot};
use crate::tracing::widen;
use crate::values::{Reader, Reading, Value};

const MOST_BYTES: usize = 1 << 20;
const MOST_ACTIONS: usize = 10_000;

/// Collects for one call, its callees included.
#[derive(Default)]
pub struct Effects {
    snapshots: Vec<(Snapshot, isize)>,
    output: Vec<u8>,
    files: BTreeMap<String, Vec<u8>>,
    actions: Vec<String>,
}

#[derive(Clone, Copy)]
#[allow(dead_code)] // Where no system call is intercepted.
pub enum Effect<'a> {
    Output(&'a [u8]),
    File(&'a str, &'a [u8]),
    Action(&'a str),
}

fn append(collected: &mut Vec<u8>, bytes: &[u8]) {
    collected.extend(&bytes[..bytes.len().min(MOST_BYTES.saturating_sub(collected.len()))]);
}

impl Effects {
    /// The effects, if there were any, and what each static held before it was written.
    pub fn finish(self, site: &Site, allowance: Allowance, ending: Ending) -> Option<(Reading, Vec<String>)> {
        let is_written = |(snapshot, budget): &&(Snapshot, isize)| was_written(snapshot, *budget, site, ending);
        let written: Vec<_> = self.snapshots.iter().filter(is_written).collect();
        if written.is_empty() && self.output.is_empty() && self.files.is_empty() && self.actions.is_empty() {
            return None;
        }
        let mut reader = allowance.reader(Purpose::Effects);
        let mut names = 0;
        for (snapshot, _) in &written {
            snapshot.add_to(&mut reader);
            names = mix(names, digest_of(plan()?.statics[snapshot.number].name.as_bytes()));
        }
        let text = |bytes| String::from_utf8_lossy(bytes);
        let (output, files) = (text(&self.output), self.files.iter().map(|(path, bytes)| (path, text(bytes))));
        let files: Vec<_> = files.collect();
        let others: [(_, &dyn Value, _); 3] = [
            ("files", &files, files.len()),
            ("io", &self.actions, self.actions.len()),
            ("output", &output, output.len()),
        ];
        for (name, value, _) in others.into_iter().filter(|(_, _, size)| *size > 0) {
            let item = reader.read_root(|reader| value.read(reader));
            reader.add_root(name, &item);
        }
        let mut reading = allowance.spend(Purpose::Effects, reader);
        reading.digest = mix(reading.digest, names);
        Some((reading, written.iter().map(|(snapshot, _)| snapshot.before.json.clone()).collect()))
    }
}

/// Filling a lazy value is no write, and neither is storing what the call worked out and returned.
fn was_written(snapshot: &Snapshot, budget: isize, site: &Site, ending: Ending) -> bool {
    let Some(plan) = plan() else { return false };
    let about = &plan.statics[snapshot.number];
    let result = match ending {
        Ending::Return(value) if site.looks_up => Some(value.read(&mut Reader::new(plan, budget)).digest),
        _ => None,
    };
    let mut reader = Reader::new(plan, budget);
    reader.sought = result.map(|digest| (digest, false));
    let is_result = Some(snapshot.add_to(&mut reader).digest) == result;
    let is_memo = is_result || reader.sought.is_some_and(|(_, is_found)| is_found);
    let after = reader.finish();
    if after.partial != 0 {
        widen();
    }
    after.digest != snapshot.before.digest && !is_memo && (after.may_change || !about.is_lazy)
}

impl Thread {
    pub fn collect_effects(&mut self, top: usize) {
        self.frames[top].call.iter_mut().for_each(|call| call.effects = Some(Effects::default()));
    }

    /// Notes what the statics hold before the running calls, or something in them, can write them.
    pub fn touch(&mut self, statics: &[usize]) {
        for position in 0..self.frames.len() {
            let Some(call) = self.frames[position].call.as_deref().filter(|call| call.effects.is_some()) else {
                continue;
            };
            let allowance = self.allowance(position, call);
            let Some(effects) = self.frames[position].call.as_mut().and_then(|call| call.effects.as_mut()) else {
                continue;
            };
            for &number in statics {
                if let Err(place) = effects.snapshots.binary_search_by_key(&number, |(each, _)| each.number) {
                    let budget = allowance.budget(Purpose::Statics);
                    match Snapshot::take(self.plan, number, allowance) {
                        Look::Taken(snapshot) => effects.snapshots.insert(place, (snapshot, budget)),
                        Look::Unregistered => widen(),
                        Look::Constant => {}
                    }
                }
            }
        }
    }

    #[allow(dead_code)] // Where no system call is intercepted.
    pub fn add_effect(&mut self, effect: Effect) {
        let is_logged = self.frames.last().is_some_and(|frame| frame.site.logs);
        // What a panic prints names a line, and is in the outcome already.
        if matches!(effect, Effect::Output(_)) && (is_logged || std::thread::panicking()) {
            return;
        }
        for effects in self.frames.iter_mut().filter_map(|frame| frame.call.as_mut()?.effects.as_mut()) {
            match effect {
                Effect::Output(bytes) => append(&mut effects.output, bytes),
                Effect::File(path, bytes) => append(effects.files.entry(path.into()).or_default(), bytes),
                Effect::Action(action) if effects.actions.len() < MOST_ACTIONS => effects.actions.push(action.into()),
                Effect::Action(_) => {}
            }
        }
    }
}

/// Standard output holds back an unfinished line, which would be put down to a later call.
///
/// Another thread may hold its lock while it waits for this one, so then it is left alone.
pub fn flush_output() {
    if !has_workers() {
        let _ = std::io::stdout().flush();
    }
}
