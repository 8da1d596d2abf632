//! Calls that go on after their function has returned: an `async fn`, or one that returns a future or an iterator.

use std::fmt::{self, Debug};
use std::future::Future;
use std::iter::FusedIterator;
use std::pin::Pin;
use std::task::{Context, Poll};

use crate::arguments::{Argument, Kept};
use crate::calls::Ending;
use crate::frames::{with_thread, Frame, Thread};
use crate::probes::{end, start, Probe, INERT};
use crate::values::Value;

/// Its frame is on a thread's stack only while it is polled or advanced.
pub struct Task(Option<Box<Suspended>>);

struct Suspended {
    frame: Frame,
    kept: Vec<(usize, Kept)>,
}

// SAFETY: it points only to the call's arguments, which its future holds too, and which so decide what that may do.
unsafe impl Send for Task {}
unsafe impl Sync for Task {}
impl std::panic::UnwindSafe for Task {}
impl std::panic::RefUnwindSafe for Task {}

#[inline(never)]
pub fn enter_task(site: usize, arguments: &[&dyn Argument]) -> Task {
    Task::suspended(Probe(start(site, arguments, true)))
}

/// Tells the compiler what an `async` block returns, from code that never runs.
pub fn never<T>() -> T {
    unreachable!()
}

impl Probe {
    /// The call's outcome is what `result` will go on to give.
    pub fn leave_lazily<T>(self, result: T) -> Lazy<T> {
        self.deferred().run(result)
    }

    fn deferred(self) -> Task {
        if self.0 != INERT && with_thread(|thread| thread.defer(self.0)) == Some(true) {
            return Task::suspended(self);
        }
        Task(None)
    }
}

impl Task {
    pub fn run<T>(self, body: T) -> Lazy<T> {
        Lazy { body, task: self }
    }

    fn suspended(probe: Probe) -> Task {
        let depth = probe.into_depth();
        let take = |thread: &mut Thread| {
            let frame = thread.frames.pop()?;
            thread.open_seeds -= usize::from(frame.is_seed());
            Some(Box::new(Suspended { kept: thread.kept.split_off(frame.first_kept), frame }))
        };
        let is_top = |thread: &Thread| depth != INERT && depth == thread.frames.len();
        Task(with_thread(|thread| if is_top(thread) { take(thread) } else { None }).flatten())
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

    fn advanced(&mut self, probe: Probe, item: Option<&dyn Value>) {
        match item {
            _ if probe.0 == INERT => {}
            Some(item) => {
                with_thread(|thread| thread.add_yield(probe.0 - 1, item));
                *self = Task::suspended(probe);
            }
            None => end(probe.into_depth(), Ending::Exhausted),
        }
    }

    fn polled(&mut self, probe: Probe, result: Option<&dyn Value>) {
        match result {
            Some(result) => probe.leave(result),
            None => *self = Task::suspended(probe),
        }
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        if self.0.is_some() {
            end(self.resume().into_depth(), Ending::Unfinished);
        }
    }
}

/// A future or an iterator, with the call that it belongs to.
pub struct Lazy<T> {
    body: T,
    task: Task,
}

impl<T> Lazy<T> {
    pub fn boxed(self) -> Box<Self> {
        Box::new(self)
    }

    pub fn pinned(self) -> Pin<Box<Self>> {
        Box::pin(self)
    }

    fn advance<I>(&mut self, step: impl FnOnce(&mut T) -> Option<I>) -> Option<I> {
        let probe = self.task.resume();
        let item = step(&mut self.body);
        match &item {
            Some(item) => self.task.advanced(probe, Some(item)),
            None => self.task.advanced(probe, None),
        }
        item
    }
}

impl<T: Future> Future for Lazy<T> {
    type Output = T::Output;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<T::Output> {
        // SAFETY: the body is never moved.
        let Lazy { body, task } = unsafe { self.get_unchecked_mut() };
        let probe = task.resume();
        let poll = unsafe { Pin::new_unchecked(body) }.poll(context);
        match &poll {
            Poll::Ready(result) => task.polled(probe, Some(result)),
            Poll::Pending => task.polled(probe, None),
        }
        poll
    }
}

impl<T: Iterator> Iterator for Lazy<T> {
    type Item = T::Item;

    fn next(&mut self) -> Option<T::Item> {
        self.advance(T::next)
    }

    fn nth(&mut self, count: usize) -> Option<T::Item> {
        self.advance(|body| body.nth(count))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.body.size_hint()
    }
}

impl<T: DoubleEndedIterator> DoubleEndedIterator for Lazy<T> {
    fn next_back(&mut self) -> Option<T::Item> {
        self.advance(T::next_back)
    }

    fn nth_back(&mut self, count: usize) -> Option<T::Item> {
        self.advance(|body| body.nth_back(count))
    }
}

impl<T: ExactSizeIterator> ExactSizeIterator for Lazy<T> {}
impl<T: FusedIterator> FusedIterator for Lazy<T> {}

impl<T: Clone> Clone for Lazy<T> {
    fn clone(&self) -> Self {
        Task(None).run(self.body.clone())
    }
}

impl<T: Debug> Debug for Lazy<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.body.fmt(formatter)
    }
}
