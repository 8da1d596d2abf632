//! Lists, sets and maps. The generic parts are kept small, as the project compiles them for each of its types.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};

use super::reader::{Item, Node, Reader, UNIT};
use super::{Fields, Value};
use crate::json::digest_of;

type Entry<'a> = (&'a dyn Value, Option<&'a dyn Value>);
/// Hands each entry of a collection to the function that it is given. Those of a set have no value.
type Visit<'a, 'b> = &'b dyn Fn(&mut dyn FnMut(Entry<'a>));

impl Reader {
    pub(super) fn list<'a>(&mut self, name: &str, size: usize, element: &dyn Fn(usize) -> &'a dyn Value) -> Item {
        self.nested(0, |reader| {
            let mut node = Node::default();
            if size <= (reader.left.max(0) + UNIT) as usize {
                reader.left -= size as isize;
                (0..size).for_each(|index| node.push(&element(index).read(reader)));
                return reader.node("list", name, node, None);
            }
            // Both ends: a growing list changes at its tail.
            let half = reader.left.max(0) as usize / 8 + 1;
            reader.left -= 2 * half as isize;
            for index in (0..half).chain(size - half..size) {
                node.insert(&index.read(reader), &element(index).read(reader));
            }
            reader.node("list", name, node, Some(size))
        })
    }

    pub(crate) fn bytes(&mut self, bytes: &[u8]) -> Item {
        if !self.affords_text(bytes.len()) {
            return self.list("list", bytes.len(), &|index| &bytes[index]);
        }
        let normalised = std::str::from_utf8(bytes).map(|text| self.plan.normalised(text));
        let bytes = normalised.as_ref().map_or(bytes, |text| text.as_bytes());
        let spelling: String =
            if self.plan.records { bytes.iter().map(|&byte| byte as char).collect() } else { "".into() };
        let mut content = self.key(&spelling);
        content.digest = digest_of(bytes);
        let mut node = Node::default();
        node.push(&content);
        self.node("text", "bytes", node, None)
    }

    /// Each entry has an equal share of the budget, so that their order does not decide what is read.
    fn unordered(&mut self, kind: &str, size: usize, visit: Visit) -> Item {
        self.nested(0, |reader| {
            let name = if kind == "map" { "dict" } else { kind };
            if size > (reader.left.max(0) + UNIT) as usize {
                return reader.node(kind, name, Node::default(), Some(size));
            }
            let share = (reader.left / size.max(1) as isize).max(1);
            let (mut entries, mut left) = (Vec::with_capacity(size), reader.left);
            visit(&mut |(key, value)| {
                reader.left = share;
                entries.push((key.read(reader), value.map(|value| value.read(reader))));
                left -= 1 + share - reader.left;
            });
            reader.left = left;
            reader.entries(kind, name, entries)
        })
    }

    pub(super) fn entries(&mut self, kind: &str, name: &str, mut entries: Vec<(Item, Option<Item>)>) -> Item {
        entries.sort_by_key(|(key, _)| key.digest);
        let mut node = Node::default();
        for (key, value) in &entries {
            match value {
                Some(value) => node.insert(key, value),
                None => node.push(key),
            }
            if let (Some((digest, is_found)), Some(value)) = (&mut self.sought, value) {
                *is_found |= *digest == value.digest;
            }
        }
        self.node(kind, name, node, None)
    }
}

impl<T> Fields for [T] {
    default fn fields(&self, reader: &mut Reader) -> Item {
        reader.list("list", self.len(), &|index| &self[index])
    }
}

impl Fields for [u8] {
    fn fields(&self, reader: &mut Reader) -> Item {
        reader.bytes(self)
    }
}

impl<T, const N: usize> Fields for [T; N] {
    fn fields(&self, reader: &mut Reader) -> Item {
        <[T]>::fields(self, reader)
    }
}

impl<T> Fields for Vec<T> {
    fn fields(&self, reader: &mut Reader) -> Item {
        <[T]>::fields(self, reader)
    }
}

impl<T> Fields for VecDeque<T> {
    fn fields(&self, reader: &mut Reader) -> Item {
        reader.list("list", self.len(), &|index| &self[index])
    }
}

impl<T> Fields for LinkedList<T> {
    fn fields(&self, reader: &mut Reader) -> Item {
        self.iter().collect::<Vec<_>>().fields(reader)
    }
}

macro_rules! sets {
    ($($set:ident<$($parameter:ident),*>),*) => {$(
        impl<$($parameter),*> Fields for $set<$($parameter),*> {
            fn fields(&self, reader: &mut Reader) -> Item {
                reader.unordered("set", self.len(), &|add| {
                    for element in self {
                        add((element, None));
                    }
                })
            }
        }
    )*};
}
sets!(HashSet<T, S>, BTreeSet<T>, BinaryHeap<T>);

macro_rules! maps {
    ($($map:ident<$($parameter:ident),*>),*) => {$(
        impl<$($parameter),*> Fields for $map<$($parameter),*> {
            fn fields(&self, reader: &mut Reader) -> Item {
                reader.unordered("map", self.len(), &|add| {
                    for (key, value) in self {
                        add((key, Some(value)));
                    }
                })
            }
        }
    )*};
}
maps!(HashMap<K, V, S>, BTreeMap<K, V>);

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first, $($rest),*> Fields for ($first, $($rest),*) {
            #[allow(non_snake_case)]
            fn fields(&self, reader: &mut Reader) -> Item {
                let ($first, $($rest),*) = self;
                reader.tuple(&[$first, $($rest),*])
            }
        }
        tuples!($($rest)*);
    };
}
tuples!(A B C D E F G H I J K L);

impl Fields for () {
    fn fields(&self, reader: &mut Reader) -> Item {
        reader.node("list", "tuple", Node::default(), None)
    }
}

impl Reader {
    fn tuple(&mut self, elements: &[&dyn Value]) -> Item {
        self.list("tuple", elements.len(), &|index| elements[index])
    }
}
