//! This process's part of the trace. It serves one test, and has a file only if there is something to say.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::OpenOptions;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{SystemTime, UNIX_EPOCH};

use crate::calls::{add_causes, Ending};
use crate::frames::with_thread;
use crate::json::{quoted, strings, DIGEST_MASK};
use crate::plan::{Plan, Site, Text};

const FLUSH_BYTES: usize = 1 << 20;
const EXIT_CANNOT_WRITE: i32 = 74;
/// A child may be killed, so it writes after each of its first calls, and then after each so many.
const CHILD_BATCH: u64 = 1 << 10;
const SEES_FILES: bool = cfg!(all(target_os = "linux", target_env = "gnu"));

extern "C" {
    fn atexit(callback: extern "C" fn()) -> i32;
    fn _exit(status: i32) -> !;
}

struct Tally {
    name: Text,
    digest: u64,
    /// Since the last summary, and in all.
    calls: (u64, u64),
    partial: u8,
}

struct Writer {
    path: String,
    lines: String,
    /// By the address of the site.
    members: BTreeMap<usize, Tally>,
    causes: Vec<Text>,
    opened: BTreeSet<String>,
    read_test_data: bool,
    additions: u64,
}

static IS_EXPOSED: AtomicBool = AtomicBool::new(false);
static WRITER: Mutex<Writer> = Mutex::new(Writer {
    path: String::new(),
    lines: String::new(),
    members: BTreeMap::new(),
    causes: Vec::new(),
    opened: BTreeSet::new(),
    read_test_data: false,
    additions: 0,
});

fn writer() -> MutexGuard<'static, Writer> {
    WRITER.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn note_causes(causes: &[Text]) {
    add_causes(&mut writer().causes, causes);
}

pub fn note_exposure() {
    IS_EXPOSED.store(true, Relaxed);
}

#[allow(dead_code)] // Where no system call is intercepted.
pub fn note_opened(file: &str, is_test_data: bool) {
    let mut writer = writer();
    writer.opened.insert(file.to_owned());
    writer.read_test_data |= is_test_data;
}

pub fn add_to_summary(plan: &Plan, site: &'static Site, digest: u64, partial: u8, is_ordered: bool) {
    let mut writer = writer();
    writer.declare(site);
    let empty = Tally { name: site.name, digest: 0, calls: (0, 0), partial: 0 };
    let tally = writer.members.entry(site as *const Site as usize).or_insert(empty);
    tally.calls = (tally.calls.0 + 1, tally.calls.1 + 1);
    // A sum does not depend on the order of threads; the factor makes it depend on that of the main one.
    tally.digest = tally.digest.wrapping_add(digest.wrapping_mul(if is_ordered { 2 * tally.calls.1 + 1 } else { 1 }));
    tally.partial |= partial;
    writer.added(plan);
}

pub fn add_call(plan: &Plan, site: &Site, line: &str) {
    let mut writer = writer();
    writer.declare(site);
    writer.add(line);
    writer.added(plan);
}

pub fn flush_at_exit() {
    extern "C" fn exiting() {
        with_thread(|thread| {
            thread.leave(1, Ending::Unfinished);
            writer().finish(thread.plan);
        });
    }
    // SAFETY: it only registers the function.
    unsafe { atexit(exiting) };
}

impl Writer {
    fn add(&mut self, line: &str) {
        self.lines.extend([line, "\n"]);
    }

    fn declare(&mut self, site: &Site) {
        if !site.is_declared.swap(true, Relaxed) {
            let (name, file) = (quoted(site.name), quoted(site.file));
            self.add(&format!(r#"{{"e":"member","name":{name},"file":{file},"line":{}}}"#, site.line));
        }
    }

    fn added(&mut self, plan: &Plan) {
        self.additions += 1;
        if plan.is_child && (self.additions < CHILD_BATCH || self.additions & (CHILD_BATCH - 1) == 0) {
            self.summarise(plan);
            self.flush(plan);
        } else if self.lines.len() > FLUSH_BYTES {
            self.flush(plan);
        }
    }

    fn summarise(&mut self, plan: &Plan) {
        // Members of one name, such as those under two conditions, are one member.
        let mut totals: BTreeMap<Text, (u64, u64, u8)> = BTreeMap::new();
        for tally in self.members.values_mut().filter(|tally| tally.calls.0 > 0) {
            let total = totals.entry(tally.name).or_default();
            *total = (total.0.wrapping_add(tally.digest), total.1 + tally.calls.0, total.2 | tally.partial);
            (tally.digest, tally.calls.0) = (0, 0);
        }
        if totals.is_empty() && self.causes.is_empty() && !self.read_test_data {
            return;
        }
        let spell = |(name, (digest, calls, partial)): (Text, (u64, u64, u8))| {
            format!("{}:[{},{calls},{partial}]", quoted(name), digest & DIGEST_MASK)
        };
        let members = totals.into_iter().map(spell).collect::<Vec<_>>().join(",");
        let stack = strings(plan.sites.iter().filter(|site| site.is_above_seed.load(Relaxed)).map(|site| site.name));
        let (causes, exposed) = (strings(self.causes.iter().copied()), IS_EXPOSED.load(Relaxed));
        self.add(&format!(
            r#"{{"e":"summary","members":{{{members}}},"stack":{stack},"causes":{causes},"exposed":{exposed},"testData":{}}}"#,
            self.read_test_data
        ));
    }

    fn finish(&mut self, plan: &Plan) {
        self.summarise(plan);
        if plan.reach {
            let ran = plan.sites.iter().enumerate().filter(|(_, site)| site.has_run.load(Relaxed));
            let code: Vec<_> = ran.map(|(number, _)| number).collect();
            let files = if SEES_FILES { strings(self.opened.iter().map(String::as_str)) } else { strings(["*"]) };
            self.add(&format!(r#"{{"e":"reach","code":{code:?},"files":{files}}}"#));
        }
        if !(self.lines.is_empty() && self.path.is_empty()) {
            self.add(r#"{"e":"done"}"#);
            self.flush(plan);
        }
    }

    /// The file is open only while it is written, as tests count and close descriptors.
    fn flush(&mut self, plan: &Plan) {
        if self.path.is_empty() {
            let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
            self.path = format!("{}/{now}-{}.ndjson", plan.output, std::process::id());
            let hello = r#"{"e":"hello","version":1,"language":"rust"}"#;
            self.lines.insert_str(0, &format!("{hello}\n{{\"e\":\"begin\",\"test\":{}}}\n", quoted(plan.test)));
        }
        let file = OpenOptions::new().append(true).create(true).open(&self.path);
        if file.and_then(|mut file| file.write_all(self.lines.as_bytes())).is_err() {
            eprintln!("realdiff: cannot write {}", self.path);
            // SAFETY: it only ends the process. Going on would leave a trace with a silent hole in it.
            unsafe { _exit(EXIT_CANNOT_WRITE) }
        }
        self.lines.clear();
    }
}
