//! The project's statics and thread-locals. Each registers a way to read it before `main` runs.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, PoisonError, RwLock};

use crate::allowance::{Allowance, Purpose};
use crate::plan::Plan;
use crate::values::{Item, Reader, Reading, Value};

/// Shows the value to the function that it is given, unless a thread-local is gone.
type Show = fn(&mut dyn FnMut(&dyn Value));

struct Entry {
    number: usize,
    show: Show,
    /// It is `static mut`.
    is_mutable: bool,
    is_constant: AtomicBool,
}

static ENTRIES: RwLock<Vec<Arc<Entry>>> = RwLock::new(Vec::new());

pub fn register(number: usize, is_mutable: bool, show: Show) {
    let entry = Arc::new(Entry { number, show, is_mutable, is_constant: AtomicBool::new(false) });
    ENTRIES.write().unwrap_or_else(PoisonError::into_inner).push(entry);
}

/// A static that may be written, and what it held when a call first came near it.
pub struct Snapshot {
    pub number: usize,
    pub before: Reading,
    label: String,
    entry: Arc<Entry>,
}

pub enum Look {
    Taken(Snapshot),
    Constant,
    Unregistered,
}

impl Snapshot {
    pub fn take(plan: &Plan, number: usize, allowance: Allowance) -> Look {
        let entries = ENTRIES.read().unwrap_or_else(PoisonError::into_inner);
        let Some(entry) = entries.iter().find(|entry| entry.number == number).cloned() else {
            return Look::Unregistered;
        };
        if entry.is_constant.load(Relaxed) {
            return Look::Constant;
        }
        let label = format!("global {}", plan.statics[number].name);
        let mut snapshot = Snapshot { number, before: Reading::default(), label, entry };
        let mut reader = allowance.reader(Purpose::Statics);
        snapshot.add_to(&mut reader);
        snapshot.before = allowance.spend(Purpose::Statics, reader);
        if snapshot.before.may_change || snapshot.entry.is_mutable {
            return Look::Taken(snapshot);
        }
        snapshot.entry.is_constant.store(true, Relaxed);
        Look::Constant
    }

    /// Reads what it holds now, as a root.
    pub fn add_to(&self, reader: &mut Reader) -> Item {
        let mut item = None;
        (self.entry.show)(&mut |value| item = Some(reader.read_root(|reader| value.read(reader))));
        let item = item.unwrap_or_else(|| reader.withheld());
        reader.add_root(&self.label, &item);
        item
    }
}
