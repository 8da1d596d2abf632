//! Takes `Debug` output apart again, so that noise and secrets are found field by field.

use super::foreign::DIVERTED;
use super::reader::{Item, Node, Reader, OPAQUE};
use super::Value;

const DEEPEST: usize = 100;
/// The standard library's spellings of what can change behind a shared reference.
const CELLS: [&str; 4] = ["Cell", "Mutex", "RefCell", "RwLock"];

/// Output that does not look derived is kept as one text.
pub fn parse(reader: &mut Reader, type_name: &str, text: &str, diverted: &[Item]) -> Item {
    if text.contains("Backtrace [") {
        return reader.opaque(type_name);
    }
    let is_structured = text.trim_end().ends_with([')', ']', '}', '"', DIVERTED]);
    let mut parser = Parser { reader, rest: text, diverted: diverted.iter(), depth: 0 };
    if let Some(item) = is_structured.then(|| parser.value()).flatten().filter(|_| parser.rest.trim().is_empty()) {
        return item;
    }
    reader.may_change = true;
    if has_address(text) {
        return reader.opaque(type_name);
    }
    if diverted.is_empty() {
        return reader.text(type_name, text);
    }
    let mut node = Node::default();
    node.push(&reader.string(&text.replace(DIVERTED, "{}")));
    diverted.iter().for_each(|item| node.push(item));
    reader.node("list", type_name, node, None)
}

fn has_address(text: &str) -> bool {
    text.split("0x").skip(1).any(|rest| matches!(rest.bytes().take_while(u8::is_ascii_hexdigit).count(), 9..=16 | 32))
}

struct Parser<'a> {
    reader: &'a mut Reader,
    rest: &'a str,
    diverted: std::slice::Iter<'a, Item>,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(token);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn value(&mut self) -> Option<Item> {
        self.depth += 1;
        let item = if self.depth > DEEPEST { None } else { self.any() };
        self.depth -= 1;
        item
    }

    fn any(&mut self) -> Option<Item> {
        if self.eat(DIVERTED.encode_utf8(&mut [0; 4])) {
            return self.diverted.next().cloned();
        }
        for (opening, quote) in [("\"", '"'), ("b\"", '"'), ("'", '\'')] {
            if self.eat(opening) {
                let text = self.quoted(quote)?;
                return Some(self.reader.string(&text));
            }
        }
        let name = self.word();
        self.reader.may_change |= CELLS.contains(&name);
        if self.eat("[") {
            let items = self.until("]", Self::value)?;
            Some(self.list(if name.is_empty() { "list" } else { name }, &items))
        } else if self.eat("(") {
            let items = self.until(")", Self::value)?;
            Some(self.tuple(name, &items))
        } else if self.eat("{") {
            self.braced(name)
        } else {
            self.bare(name)
        }
    }

    /// Up to the next punctuation. A colon inside a word, as in a time or a path, is part of it.
    fn word(&mut self) -> &'a str {
        let rest = self.rest;
        let ends = |&(at, character): &(usize, char)| {
            "()[]{},\"".contains(character) || character == DIVERTED || rest[at..].starts_with(": ")
        };
        let (word, rest) = rest.split_at(rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at));
        self.rest = rest;
        word.trim()
    }

    fn quoted(&mut self, quote: char) -> Option<String> {
        let (mut text, mut characters) = (String::new(), self.rest.chars());
        loop {
            match characters.next()? {
                '\\' => match characters.next()? {
                    'n' => text.push('\n'),
                    't' => text.push('\t'),
                    literal @ ('"' | '\'' | '\\') => text.push(literal),
                    other => text.extend(['\\', other]),
                },
                character if character == quote => break,
                character => text.push(character),
            }
        }
        self.rest = characters.as_str();
        Some(text)
    }

    fn until<T>(&mut self, closing: &str, mut element: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut elements = Vec::new();
        while !self.eat(closing) {
            if self.eat("..") {
                self.reader.partial |= OPAQUE;
            } else {
                elements.push(element(self)?);
            }
            if !self.eat(",") {
                return self.eat(closing).then_some(elements);
            }
        }
        Some(elements)
    }

    fn bare(&mut self, word: &str) -> Option<Item> {
        Some(match word {
            "" => return None,
            "None" => self.reader.null(),
            "true" | "false" => (word == "true").read(self.reader),
            "<locked>" | "<borrowed>" | "<uninit>" | "Uninit" => self.reader.withheld(),
            _ if has_address(word) => self.reader.opaque("pointer"),
            _ => match (word.parse::<i128>(), word.parse::<f64>()) {
                (Ok(number), _) if number.to_string() == word => number.read(self.reader),
                (_, Ok(number)) if format!("{number:?}") == word => number.read(self.reader),
                _ => self.reader.string(word),
            },
        })
    }

    fn list(&mut self, name: &str, items: &[Item]) -> Item {
        let mut node = Node::default();
        items.iter().for_each(|item| node.push(item));
        self.reader.node("list", name, node, None)
    }

    fn tuple(&mut self, name: &str, items: &[Item]) -> Item {
        if name.is_empty() {
            return self.list("tuple", items);
        }
        let mut node = Node::default();
        for (position, item) in items.iter().enumerate() {
            node.insert(&self.reader.key(&if items.len() == 1 { "*".into() } else { position.to_string() }), item);
        }
        self.reader.node("record", name, node, None)
    }

    /// A struct's fields, a map or a set.
    fn braced(&mut self, name: &str) -> Option<Item> {
        let start = (self.rest, self.diverted.clone());
        if let Some(fields) = (!name.is_empty()).then(|| self.until("}", Self::field)).flatten() {
            // A place in the source moves with every edit above it.
            if name == "Location" && fields.iter().any(|(key, _)| *key == "line") {
                return Some(self.reader.opaque(name));
            }
            let mut node = Node::default();
            fields.iter().for_each(|(key, item)| node.insert(&self.reader.key(key), item));
            return Some(self.reader.node("record", name, node, None));
        }
        (self.rest, self.diverted) = start;
        let entries = self.until("}", Self::entry)?;
        let maps = entries.iter().filter(|(_, value)| value.is_some()).count();
        let (kind, plain) = if maps == entries.len() { ("map", "dict") } else { ("set", "set") };
        (kind == "map" || maps == 0)
            .then(|| self.reader.entries(kind, if name.is_empty() { plain } else { name }, entries))
    }

    fn field(&mut self) -> Option<(&'a str, Item)> {
        let key = self.word();
        let is_name = key.starts_with(|first: char| first.is_alphabetic() || first == '_');
        (is_name && self.eat(":")).then(|| self.value()).flatten().map(|item| (key, item))
    }

    fn entry(&mut self) -> Option<(Item, Option<Item>)> {
        let key = self.value()?;
        Some((key, if self.eat(":") { Some(self.value()?) } else { None }))
    }
}
