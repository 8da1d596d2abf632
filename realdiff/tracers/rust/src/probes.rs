//! What a member calls as it starts and ends.

use std::intrinsics::const_eval_select;

use crate::arguments::Argument;
use crate::calls::Ending;
use crate::effects::flush_output;
use crate::frames::{with_known_thread, with_thread, Thread};
use crate::plan::plan;
use crate::values::Value;

/// The depth of a probe that traces nothing.
pub const INERT: usize = 0;

#[inline]
pub fn start(site: usize, arguments: &[&dyn Argument], is_async: bool) -> usize {
    let Some(site) = plan().and_then(|plan| plan.sites.get(site)) else { return INERT };
    if site.prints {
        flush_output();
    }
    with_thread(|thread| thread.enter(site, arguments, is_async)).unwrap_or(INERT)
}

#[inline]
pub fn end(depth: usize, ending: Ending) {
    if depth != INERT && with_thread(|thread| thread.leave_dormant(depth)) == Some(false) {
        end_traced(depth, ending);
    }
}

#[inline(never)]
fn end_traced(depth: usize, ending: Ending) {
    let prints = |thread: &mut Thread| thread.frames.get(depth - 1).is_some_and(|frame| frame.site.prints);
    if with_thread(prints) == Some(true) {
        flush_output();
    }
    with_thread(|thread| thread.leave(depth, ending));
}

/// A running call. Dropped instead of left, it has panicked, or returned without showing what.
pub struct Probe(pub(crate) usize);

#[inline(never)]
pub fn enter(site: usize, arguments: &[&dyn Argument]) -> Probe {
    Probe(start(site, arguments, false))
}

impl Probe {
    #[inline(never)]
    pub fn leave(self, result: &dyn Value) {
        end(self.into_depth(), Ending::Return(result));
    }

    pub(crate) fn into_depth(self) -> usize {
        std::mem::ManuallyDrop::new(self).0
    }

    /// For a result whose type is still being inferred, and so cannot be coerced.
    pub fn leave_with<R>(self, result: &R) {
        self.leave(result);
    }
}

impl Drop for Probe {
    #[inline(never)]
    fn drop(&mut self) {
        end(self.0, if std::thread::panicking() { Ending::Panic } else { Ending::Unseen });
    }
}

/// Moved into the closure that holds a body, which makes it `FnOnce`, so that its result may borrow from arguments.
pub struct Once;

/// A running call of a `const fn`, where no value may have a destructor. At compile time it does nothing.
#[derive(Clone, Copy)]
pub struct ConstProbe(usize);

pub const fn enter_const(site: usize, arguments: &[&dyn Argument]) -> ConstProbe {
    const fn compiling(_: usize, _: &[&dyn Argument]) -> usize {
        INERT
    }
    fn running(site: usize, arguments: &[&dyn Argument]) -> usize {
        let depth = start(site, arguments, false);
        if depth != INERT {
            with_thread(|thread| thread.frames[depth - 1].is_const = true);
        }
        depth
    }
    ConstProbe(const_eval_select((site, arguments), compiling, running))
}

impl ConstProbe {
    pub const fn leave(self, result: &dyn Value) {
        const fn compiling(_: usize, _: &dyn Value) {}
        fn running(depth: usize, result: &dyn Value) {
            end(depth, Ending::Return(result));
        }
        const_eval_select((self.0, result), compiling, running);
    }
}

/// A probe that is dropped cannot see the panic that drops it.
pub fn remember_panics() {
    let previous = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let payload = panic.payload();
        let message = payload.downcast_ref::<&str>().copied().or(payload.downcast_ref::<String>().map(String::as_str));
        with_known_thread(|thread| {
            thread.panic_message = message.map(str::to_owned);
            while thread.frames.last().is_some_and(|frame| frame.is_const) {
                thread.leave(thread.frames.len(), Ending::Panic);
            }
        });
        previous(panic);
    }));
}
