//! What a member calls as it starts and ends.

use std::future::Future;
use std::intrinsics::const_eval_select;
use std::pin::Pin;
use std::task::{Context, Poll};

use crate::arguments::{Argument, Kept};
use crate::calls::Ending;
use crate::effects::flush_output;
use crate::frames::{with_known_thread, with_thread, Frame, Thread};
use crate::plan::plan;
use crate::values::Value;

/// The depth of a probe that traces nothing.
const INERT: usize = 0;

fn start(site: usize, arguments: &[&dyn Argument], is_async: bool) -> usize {
    let Some(site) = plan().and_then(|plan| plan.sites.get(site)) else { return INERT };
    if site.prints {
        flush_output();
    }
    with_thread(|thread| thread.enter(site, arguments, is_async)).unwrap_or(INERT)
}

fn end(depth: usize, ending: Ending) {
    if depth == INERT {
        return;
    }
    let prints = |thread: &mut Thread| thread.frames.get(depth - 1).is_some_and(|frame| frame.site.prints);
    if with_thread(prints) == Some(true) {
        flush_output();
    }
    with_thread(|thread| thread.leave(depth, ending));
}

/// A running call. Dropped instead of left, it has panicked, or returned without showing what.
pub struct Probe(usize);

#[inline(never)]
pub fn enter(site: usize, arguments: &[&dyn Argument]) -> Probe {
    Probe(start(site, arguments, false))
}

impl Probe {
    #[inline(never)]
    pub fn leave(self, result: &dyn Value) {
        end(self.0, Ending::Return(result));
        std::mem::forget(self);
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

/// Tells the compiler what an `async` block returns, from code that never runs.
pub fn never<T>() -> T {
    unreachable!()
}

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

/// A call of an `async fn`. Its frame is on a thread's stack only while it is polled.
pub struct Task(Option<Box<Suspended>>);

struct Suspended {
    frame: Frame,
    kept: Vec<(usize, Kept)>,
}

// SAFETY: it points only to the call's arguments, which its future holds too, and which so decide what that may do.
unsafe impl Send for Task {}
unsafe impl Sync for Task {}

#[inline(never)]
pub fn enter_task(site: usize, arguments: &[&dyn Argument]) -> Task {
    let mut task = Task(None);
    task.suspend(Probe(start(site, arguments, true)));
    task
}

impl Task {
    pub fn run<F: Future>(self, body: F) -> Running<F> {
        Running { body, task: self }
    }

    fn suspend(&mut self, probe: Probe) {
        let depth = std::mem::ManuallyDrop::new(probe).0;
        let take = |thread: &mut Thread| {
            let frame = (depth != INERT && depth == thread.frames.len()).then(|| thread.frames.pop())??;
            thread.open_seeds -= usize::from(frame.is_seed());
            Some(Box::new(Suspended { kept: thread.kept.split_off(frame.first_kept), frame }))
        };
        self.0 = with_thread(take).flatten();
    }

    fn resume(&mut self) -> Probe {
        let push = |thread: &mut Thread| {
            let Suspended { mut frame, kept } = *self.0.take()?;
            frame.first_kept = thread.kept.len();
            thread.open_seeds += usize::from(frame.is_seed());
            thread.kept.extend(kept);
            thread.frames.push(frame);
            Some(thread.frames.len())
        };
        Probe(with_thread(push).flatten().unwrap_or(INERT))
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        end(std::mem::ManuallyDrop::new(self.resume()).0, Ending::Unfinished);
    }
}

pub struct Running<F> {
    body: F,
    task: Task,
}

impl<F: Future> Future for Running<F> {
    type Output = F::Output;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<F::Output> {
        // SAFETY: the body is never moved.
        let Running { body, task } = unsafe { self.get_unchecked_mut() };
        let probe = task.resume();
        let poll = unsafe { Pin::new_unchecked(body) }.poll(context);
        match &poll {
            Poll::Ready(result) => probe.leave(result),
            Poll::Pending => task.suspend(probe),
        }
        poll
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
