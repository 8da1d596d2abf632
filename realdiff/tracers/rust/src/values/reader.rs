//! Builds one value's digest and, while recording, its table of nodes.

use std::collections::BTreeMap;
use std::fmt::Display;

use super::Value;
use crate::json::{digest_of, mix, quoted};
use crate::plan::Plan;

/// Why a value is partial: it holds something unreadable, or more than the budget allows.
pub const OPAQUE: u8 = 1;
pub const TRUNCATED: u8 = 2;
/// What a field costs. An element of a list costs one.
pub const UNIT: isize = 8;
const BYTES_PER_COST: usize = 32;
/// Reading recurses, on the stack of a test.
const DEEPEST: usize = 250;

/// An atom, or a reference to a node. Its JSON stays empty unless the call is recorded.
#[derive(Clone, Default)]
pub struct Item {
    pub(crate) digest: u64,
    json: String,
}

/// A whole value.
#[derive(Clone, Default)]
pub struct Reading {
    pub digest: u64,
    pub json: String,
    pub partial: u8,
    pub cost: isize,
    /// It holds a cell, a lock or something unreadable.
    pub may_change: bool,
}

pub struct Reader {
    pub(super) plan: &'static Plan,
    pub(super) left: isize,
    pub(super) partial: u8,
    pub(super) may_change: bool,
    /// Says whether any map holds a value with this digest.
    pub(crate) sought: Option<(u64, bool)>,
    budget: isize,
    depth: usize,
    nodes: Vec<String>,
    root: Node,
    shared: BTreeMap<(usize, &'static str), Option<Item>>,
}

/// The keys and items of a node, so far.
#[derive(Default)]
pub(super) struct Node {
    digest: u64,
    keys: String,
    items: String,
}

fn append(list: &mut String, json: &str) {
    if !list.is_empty() {
        list.push(',');
    }
    list.push_str(json);
}

impl Node {
    pub fn push(&mut self, item: &Item) {
        self.digest = mix(self.digest, item.digest);
        append(&mut self.items, &item.json);
    }

    /// The order of entries does not affect the digest.
    pub fn insert(&mut self, key: &Item, item: &Item) {
        self.digest = self.digest.wrapping_add(mix(key.digest, item.digest));
        append(&mut self.keys, &key.json);
        append(&mut self.items, &item.json);
    }

    fn json(&self, kind: &str, name: &str, size: Option<usize>) -> String {
        let has_keys = matches!(kind, "record" | "map") || !self.keys.is_empty();
        let keys = if has_keys { format!("[{}]", self.keys) } else { "null".into() };
        let size = size.map(|size| format!(",{size}")).unwrap_or_default();
        format!("[\"{kind}\",{},{keys},[{}]{size}]", quoted(name), self.items)
    }
}

impl Reader {
    pub(crate) fn new(plan: &'static Plan, budget: isize) -> Reader {
        Reader {
            plan,
            left: budget,
            partial: 0,
            may_change: false,
            sought: None,
            budget,
            depth: 0,
            nodes: Vec::new(),
            root: Node::default(),
            shared: BTreeMap::new(),
        }
    }

    /// Its name stays out of the digest, as renaming a parameter changes nothing.
    pub(crate) fn add_root(&mut self, name: &str, item: &Item) {
        self.root.push(item);
        if self.plan.records {
            append(&mut self.root.keys, &quoted(name));
        }
    }

    /// Lets the next root be read even if those before it were large.
    pub(crate) fn read_root<R>(&mut self, read: impl FnOnce(&mut Reader) -> R) -> R {
        let spent = self.budget - self.left;
        self.left = self.budget;
        let item = read(self);
        self.left -= spent;
        item
    }

    pub(crate) fn finish(self) -> Reading {
        let mut json = String::new();
        if self.plan.records {
            json = format!("[{}", self.root.json("record", "", None));
            self.nodes.iter().for_each(|node| json.extend([",", node]));
            json.push(']');
        }
        let (partial, may_change) = (self.partial, self.may_change || self.partial != 0);
        Reading { digest: self.root.digest, json, partial, cost: self.budget - self.left, may_change }
    }

    /// A struct, or a variant of an enum. The one field of a newtype is named `*`.
    pub fn record(&mut self, name: &str, fields: &[(&str, &dyn Value)]) -> Item {
        self.nested(fields.len() as isize * UNIT, |reader| {
            let mut node = Node::default();
            for (key, value) in fields {
                if !reader.plan.unshared_fields.contains(&(name, key)) {
                    node.insert(&reader.key(key), &value.read(reader));
                }
            }
            reader.node("record", name, node, None)
        })
    }

    pub(crate) fn opaque(&mut self, name: &str) -> Item {
        self.partial |= OPAQUE;
        self.node("opaque", name, Node::default(), None)
    }

    /// What cannot be read just now, and so must not be compared with anything.
    pub(crate) fn withheld(&mut self) -> Item {
        self.partial |= OPAQUE;
        self.atom(1, &"[]")
    }

    pub(super) fn cut(&mut self) -> Item {
        self.partial |= TRUNCATED;
        self.atom(1, &"[]")
    }

    pub(super) fn atom(&self, digest: u64, json: &dyn Display) -> Item {
        Item { digest, json: if self.plan.records { json.to_string() } else { String::new() } }
    }

    pub(super) fn key(&self, text: &str) -> Item {
        Item { digest: digest_of(text.as_bytes()), json: if self.plan.records { quoted(text) } else { String::new() } }
    }

    pub(super) fn affords_text(&mut self, length: usize) -> bool {
        let cost = (length / BYTES_PER_COST) as isize;
        let affords = cost <= self.left.max(0) + UNIT;
        self.left -= if affords { cost } else { 0 };
        affords
    }

    pub(super) fn longest_text(&self) -> usize {
        (self.left.max(0) + UNIT) as usize * BYTES_PER_COST
    }

    pub(crate) fn string(&mut self, text: &str) -> Item {
        if self.affords_text(text.len()) {
            self.key(&self.plan.normalised(text))
        } else {
            self.cut()
        }
    }

    /// Something with one spelling.
    pub(super) fn text(&mut self, name: &str, spelling: &str) -> Item {
        let mut node = Node::default();
        node.push(&self.string(spelling));
        self.node("text", name, node, None)
    }

    pub(super) fn nested(&mut self, cost: isize, read: impl FnOnce(&mut Reader) -> Item) -> Item {
        if self.left <= 0 || self.depth >= DEEPEST {
            return self.cut();
        }
        self.left -= UNIT + cost;
        self.depth += 1;
        let item = read(self);
        self.depth -= 1;
        item
    }

    /// `size` is the true one, where only some items were taken.
    pub(super) fn node(&mut self, kind: &str, name: &str, node: Node, size: Option<usize>) -> Item {
        let digest = mix(mix(digest_of(name.as_bytes()), node.digest), size.unwrap_or(0) as u64);
        self.partial |= if size.is_some() { TRUNCATED } else { 0 };
        if !self.plan.records {
            return Item { digest, json: String::new() };
        }
        self.nodes.push(node.json(kind, name, size));
        Item { digest, json: format!("[{}]", self.nodes.len()) }
    }

    pub(super) fn has_met(&self, address: usize, type_name: &'static str) -> bool {
        self.shared.contains_key(&(address, type_name))
    }

    /// What several pointers may lead to, perhaps in a cycle, is read once.
    pub(super) fn shared(&mut self, address: usize, type_name: &'static str, value: &dyn Value) -> Item {
        match self.shared.get(&(address, type_name)) {
            Some(Some(item)) => item.clone(),
            Some(None) => self.text("cycle", ""),
            None => {
                self.shared.insert((address, type_name), None);
                let item = value.read(self);
                self.shared.insert((address, type_name), Some(item.clone()));
                item
            }
        }
    }
}
