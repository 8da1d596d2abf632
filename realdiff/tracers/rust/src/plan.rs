//! What this process is to trace, as `languages/rust/runtime_plan.py` wrote it.
//!
//! It is found in a folder above the executable, so a child with a cleared environment is traced too.

use std::borrow::Cow;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicU32};
use std::sync::OnceLock;

pub type Text = &'static str;

static PLAN: OnceLock<Plan> = OnceLock::new();

#[derive(Default)]
pub struct Plan {
    pub output: Text,
    pub root: Text,
    pub trees: Text,
    pub seed: u64,
    pub pool: isize,
    pub reach: bool,
    pub exhaustive: bool,
    /// Edited data files of the product, and of the tests.
    pub files: Vec<Text>,
    pub test_data: Vec<Text>,
    /// The type and name of each field that only one side has.
    pub unshared_fields: Vec<(Text, Text)>,
    pub sites: Vec<Site>,
    pub statics: Vec<Static>,
    pub test: Text,
    pub records: bool,
    pub is_brief: bool,
    pub is_wide: bool,
    /// A test started this process, and may kill it.
    pub is_child: bool,
}

/// A member with a probe.
#[derive(Default)]
pub struct Site {
    pub name: Text,
    pub file: Text,
    pub line: Text,
    /// Beneath another member, a call of it only needs a frame.
    pub is_dormant: bool,
    pub is_seed: bool,
    pub is_one_sided: bool,
    pub in_edited_file: bool,
    pub is_excluded: bool,
    pub is_watched: bool,
    pub is_differing: bool,
    pub spawns: bool,
    pub logs: bool,
    /// It may print less than a line.
    pub prints: bool,
    /// Whether it searches a table, as a memo does.
    pub looks_up: bool,
    /// What it leaves in its arguments may have been freed.
    pub may_free: bool,
    pub parameters: Vec<Text>,
    pub causes: Vec<Text>,
    pub statics: Vec<usize>,
    pub has_run: AtomicBool,
    pub is_declared: AtomicBool,
    pub is_above_seed: AtomicBool,
    pub stateful_calls: AtomicU32,
    /// How much has been read of its values, for each `Purpose`.
    pub spent: [AtomicIsize; 6],
}

pub struct Static {
    pub name: Text,
    /// Its own initialiser fills it, so the first use is no write.
    pub is_lazy: bool,
}

#[inline]
pub fn plan() -> Option<&'static Plan> {
    PLAN.get()
}

/// Says whether there is a plan. A build script has none, and neither has an untraced run.
pub fn load() -> bool {
    let executable = std::env::current_exe().unwrap_or_default();
    let Some(folder) = executable.ancestors().find(|folder| folder.join("realdiff-plan").is_file()) else {
        return false;
    };
    let mut plan = Plan::default();
    for line in ["realdiff-plan", "realdiff-test"].into_iter().flat_map(|name| read(&folder.join(name)).split('\n')) {
        let (kind, fields) = line.split_once('\t').unwrap_or_default();
        plan.add(kind, &mut fields.split('\t'));
    }
    let is_watchful = plan.records || plan.reach || plan.exhaustive;
    for site in &mut plan.sites {
        site.is_dormant = !(is_watchful || site.is_seed || site.spawns) && site.statics.is_empty();
    }
    !plan.test.is_empty() && PLAN.set(plan).is_ok()
}

fn read(file: &Path) -> Text {
    Box::leak(std::fs::read_to_string(file).unwrap_or_default().into_boxed_str())
}

fn list(field: Text) -> impl Iterator<Item = Text> {
    field.split_terminator('\x1f')
}

impl Plan {
    fn add(&mut self, kind: Text, fields: &mut dyn Iterator<Item = Text>) {
        let mut next = || fields.next().unwrap_or_default();
        match kind {
            "site" => self.sites.push(Site::parse(&mut next)),
            "static" => self.statics.push(Static { name: next(), is_lazy: next() == "lazy" }),
            "field" => self.unshared_fields.push((next(), next())),
            "files" => (self.files, self.test_data) = (list(next()).collect(), list(next()).collect()),
            "folders" => (self.output, self.root, self.trees) = (next(), next(), next()),
            "run" => {
                (self.seed, self.pool) = (next().parse().unwrap_or(0), next().parse().unwrap_or(0));
                let flags = next();
                (self.reach, self.exhaustive) = (flags.contains('r'), flags.contains('x'));
            }
            "test" => {
                self.is_child = next().parse() != Ok(std::os::unix::process::parent_id());
                self.test = next();
                let flags = next();
                (self.records, self.is_brief) = (flags.contains('r'), flags.contains('b'));
                self.is_wide = flags.contains('w');
            }
            _ => {}
        }
    }

    /// Replaces the paths that differ from run to run.
    pub fn normalised<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if text.len() < self.trees.len() || !text.contains(self.trees) {
            return Cow::Borrowed(text);
        }
        let mut pieces = text.split(self.trees);
        let mut result = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let rest = piece.get(self.root.len() - self.trees.len() - "/src".len()..).unwrap_or_default();
            let (mark, rest) = match (rest.strip_prefix("/src"), rest.strip_prefix("/tmp")) {
                (Some(rest), _) => ("<root>", rest),
                (_, Some(rest)) if rest.starts_with("/.tmp") => {
                    ("<tmp>/.tmp", rest.get("/.tmpXXXXXX".len()..).unwrap_or_default())
                }
                (_, Some(rest)) => ("<tmp>", rest),
                _ => ("<root>", rest),
            };
            result.extend([mark, rest]);
        }
        Cow::Owned(result)
    }
}

impl Site {
    fn parse(next: &mut dyn FnMut() -> Text) -> Site {
        let flags = next();
        Site {
            is_seed: flags.contains('s'),
            is_one_sided: flags.contains('o'),
            in_edited_file: flags.contains('e'),
            is_excluded: flags.contains('x'),
            is_watched: flags.contains('w'),
            is_differing: flags.contains('d'),
            spawns: flags.contains('t'),
            logs: flags.contains('l'),
            prints: flags.contains('p'),
            looks_up: flags.contains('m'),
            may_free: flags.contains('f'),
            name: next(),
            file: next(),
            line: next(),
            parameters: list(next()).collect(),
            causes: list(next()).collect(),
            statics: list(next()).filter_map(|number| number.parse().ok()).collect(),
            ..Site::default()
        }
    }
}
