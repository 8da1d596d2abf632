//! Types with no reader: those of dependencies, and those that macros define. They are read through `Debug`.
//!
//! That can lead back into a `fmt` that the project wrote by hand. Each of those starts by asking `diverted`, which
//! reads its receiver instead.

use std::any::type_name;
use std::cell::Cell;
use std::fmt::{self, Debug, Write};
use std::future::Future;
use std::panic::{catch_unwind, AssertUnwindSafe};

use super::reader::{Item, Reader};
use super::{debug_syntax, Fields, Value};

/// Types whose `Debug` waits for a lock, uses the value up, or shows what differs from one build or run to the next.
const UNREADABLE: [&str; 16] = [
    "core::any::",
    "core::fmt::",
    "core::panic::",
    "core::task::",
    "std::backtrace::",
    "std::fs::",
    "std::net::tcp::",
    "std::net::udp::",
    "std::os::",
    "std::process::Child",
    "std::thread::",
    "dashmap::",
    "itertools::",
    "mio::",
    "rayon",
    "tokio::",
];
/// Without `#`, these add a backtrace.
const REPORTS: [&str; 2] = ["anyhow::", "eyre::"];
/// Stands in the text for the next of the items that were diverted.
pub(super) const DIVERTED: char = '\u{fdd0}';

#[thread_local]
static SPELLING: Cell<*mut Spelling> = Cell::new(std::ptr::null_mut());

struct Spelling {
    reader: *mut Reader,
    text: String,
    limit: usize,
    diverted: Vec<Item>,
}

struct Sink(*mut Spelling);

impl Write for Sink {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        // SAFETY: `spelled` owns it, and does not touch it while formatting.
        let spelling = unsafe { &mut *self.0 };
        spelling.text.push_str(text);
        (spelling.text.len() <= spelling.limit).then_some(()).ok_or(fmt::Error)
    }
}

/// Declares a trait that every type has, and whose one method does otherwise for those that meet a bound.
macro_rules! choose {
    ($visibility:vis $name:ident::$method:ident($value:ident, $reader:ident) if $bound:path $then:block else $otherwise:block) => {
        $visibility trait $name {
            fn $method(&self, reader: &mut Reader) -> Item;
        }
        #[allow(unused_variables)]
        impl<T: ?Sized> $name for T {
            default fn $method(&self, $reader: &mut Reader) -> Item {
                let $value = self;
                $otherwise
            }
        }
        #[allow(unused_variables)]
        impl<T: ?Sized + $bound> $name for T {
            fn $method(&self, $reader: &mut Reader) -> Item {
                let $value = self;
                $then
            }
        }
    };
}

// How an iterator or a future is put together says nothing of what it will give.
choose!(pub Foreign::read_foreign(value, reader) if Iterator { reader.opaque("iterator") } else {
    T::read_eager(value, reader)
});
choose!(Eager::read_eager(value, reader) if Future { reader.opaque("future") } else { T::read_ready(value, reader) });
choose!(Ready::read_ready(value, reader) if Debug { reader.spelled(type_name::<T>(), &value) } else {
    reader.unreadable(type_name::<T>(), std::mem::size_of_val(value))
});
choose!(Own::read_own(value, reader) if Fields { T::read(value, reader) } else {
    reader.unreadable(type_name::<T>(), 1)
});

/// What a diverted `fmt` returns. The project may have an `Ok` of its own.
pub const FORMATTED: fmt::Result = Ok(());

/// Whether a `fmt` was called on our behalf, and must return at once.
pub fn diverted<T: ?Sized>(receiver: &T) -> bool {
    divert(&|reader| T::read_own(receiver, reader))
}

fn divert(read: &dyn Fn(&mut Reader) -> Item) -> bool {
    let spelling = SPELLING.get();
    if !spelling.is_null() {
        // SAFETY: `spelled` is further up this thread's stack, and uses neither until formatting returns.
        unsafe {
            let item = read(&mut *(*spelling).reader);
            (*spelling).diverted.push(item);
            (*spelling).text.push(DIVERTED);
        }
    }
    !spelling.is_null()
}

fn short_name(path: &str) -> &str {
    let path = path.split(['<', '+']).next().unwrap_or_default();
    path.rsplit("::").next().unwrap_or_default().trim()
}

impl Reader {
    fn unreadable(&mut self, path: &str, size: usize) -> Item {
        let is_function = size == 0 || path.ends_with("{{closure}}") || path.contains("::ops::function::");
        self.opaque(if is_function { "function" } else { short_name(path) })
    }

    fn spelled(&mut self, path: &str, value: &dyn Debug) -> Item {
        if path.contains("fn(") && !path.split("fn(").next().is_some_and(|start| start.contains("::")) {
            return self.opaque("function");
        }
        if UNREADABLE.iter().any(|start| path.starts_with(start) || path.contains(&format!("<{start}"))) {
            return self.opaque(short_name(path));
        }
        self.nested(0, |reader| {
            let limit = reader.longest_text() / 8;
            let mut spelling = Spelling { reader, text: String::new(), limit, diverted: Vec::new() };
            let mut sink = Sink(&mut spelling);
            let outer = SPELLING.replace(sink.0);
            let written = catch_unwind(AssertUnwindSafe(|| match REPORTS.iter().any(|name| path.contains(name)) {
                true => write!(sink, "{value:#?}"),
                false => write!(sink, "{value:?}"),
            }));
            SPELLING.set(outer);
            reader.left -= (spelling.text.len() / 4) as isize;
            match written {
                _ if spelling.text.len() > limit => reader.cut(),
                Ok(Ok(())) => debug_syntax::parse(reader, short_name(path), &spelling.text, &spelling.diverted),
                _ => reader.withheld(),
            }
        })
    }
}
