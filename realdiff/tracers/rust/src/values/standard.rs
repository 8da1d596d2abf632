//! The standard library's scalars, pointers, cells and enums.

// Numbers are widened to the largest of their kind, which is among them.
#![allow(clippy::unnecessary_cast, clippy::useless_conversion)]

use std::any::type_name;
use std::borrow::Cow;
use std::cell::{Cell, LazyCell, OnceCell, Ref, RefCell, RefMut, UnsafeCell};
use std::marker::PhantomData;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::ops::{ControlFlow, Range, RangeFrom, RangeInclusive};
use std::pin::Pin;
use std::ptr::NonNull;
use std::rc::Rc;
use std::sync::{atomic, Arc, LazyLock, Mutex, MutexGuard, OnceLock, RwLock, TryLockError, TryLockResult};
use std::sync::{RwLockReadGuard, RwLockWriteGuard};
use std::task::Poll;
use std::time::{Instant, SystemTime};

use super::reader::{Item, Reader};
use super::{Fields, Value};
use crate::json::mix;

/// Implements `Fields` for each of the types, which share their parameters.
macro_rules! read {
    (<$parameters:tt> $($type:ty),+ => |$value:pat_param, $reader:ident| $body:expr) => {
        $(read!(@one $parameters $type, $value, $reader, $body);)+
    };
    (@one [$($parameter:tt)*] $type:ty, $value:pat, $reader:ident, $body:expr) => {
        impl<$($parameter)*> Fields for $type {
            fn fields(&self, $reader: &mut Reader) -> Item {
                let $value = self;
                $body
            }
        }
    };
}

read!(<[]> i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize => |number, reader| {
    let wide = *number as i128;
    reader.atom(mix(mix(2, (wide >> 64) as u64), wide as u64), number)
});
read!(<[]> f32, f64 => |number, reader| match *number {
    number if number.is_nan() => reader.atom(3, &r#"{"number":"NaN"}"#),
    number if number.is_infinite() => {
        reader.atom(4 + u64::from(number > 0.0), &format_args!(r#"{{"number":"{number}"}}"#))
    }
    number => reader.atom(mix(6, f64::from(number).to_bits()), &format_args!("{number:?}")),
});
read!(<[]> bool => |truth, reader| reader.atom(7 + u64::from(*truth), truth));
read!(<[]> char => |character, reader| reader.key(character.encode_utf8(&mut [0; 4])));
read!(<[]> str, String => |text, reader| reader.string(text));
// One field, so that a second that has not yet ticked is noise along with its fraction.
read!(<[]> Instant, SystemTime => |time, reader| reader.text("Time", &format!("{time:?}")));

read!(<[T: ?Sized]> &T, &mut T, Box<T> => |pointer, reader| T::read(pointer, reader));
read!(<[T: ?Sized]> Ref<'_, T>, RefMut<'_, T>, MutexGuard<'_, T>, RwLockReadGuard<'_, T>, RwLockWriteGuard<'_, T>
    => |guard, reader| T::read(guard, reader));
read!(<[T: ?Sized]> Rc<T>, Arc<T> => |pointer, reader| {
    let target: &T = pointer;
    reader.shared(target as *const T as *const () as usize, type_name::<T>(), &target)
});
read!(<[T: ?Sized + ToOwned]> Cow<'_, T> => |cow, reader| match cow {
    Cow::Borrowed(value) => T::read(value, reader),
    Cow::Owned(value) => T::Owned::read(value, reader),
});
// SAFETY: `Pin` is a transparent wrapper. Going through `Deref` could run the project's code.
read!(<[P]> Pin<P> => |pin, reader| P::read(unsafe { &*(pin as *const Pin<P>).cast() }, reader));
read!(<[T: ?Sized]> std::rc::Weak<T>, std::sync::Weak<T> => |weak, reader| match weak.strong_count() {
    0 => reader.text("Weak", "dropped"),
    // Upgrading could leave us the last owner. What it points back to has been read, or is being read.
    _ if reader.has_met(weak.as_ptr() as *const () as usize, type_name::<T>()) => reader.text("Weak", ""),
    _ => reader.opaque("Weak"),
});
read!(<[T: ?Sized]> PhantomData<T> => |_, reader| reader.text("PhantomData", ""));
// What these hold may be freed, or not yet written.
read!(<[T: ?Sized]> *const T, *mut T, NonNull<T> => |_, reader| reader.opaque("pointer"));
read!(<[T: ?Sized]> ManuallyDrop<T>, UnsafeCell<T> => |_, reader| reader.opaque("unsafe"));
read!(<[T]> MaybeUninit<T> => |_, reader| reader.opaque("unsafe"));

// SAFETY, for both: a cell belongs to one thread, which runs nothing of the project's while this reads.
read!(<[T: ?Sized]> Cell<T> => |cell, reader| reader.cell(Some(&unsafe { &*cell.as_ptr() })));
read!(<[T: ?Sized]> RefCell<T> => |cell, reader| match unsafe { cell.try_borrow_unguarded() } {
    Ok(content) => reader.shared(cell.as_ptr() as *const () as usize, "RefCell", &Changing(content)),
    Err(_) => reader.cell(None),
});
read!(<[T: ?Sized]> Mutex<T> => |lock, reader| locked(lock.try_lock(), reader));
read!(<[T: ?Sized]> RwLock<T> => |lock, reader| locked(lock.try_read(), reader));
read!(<[T]> OnceCell<T>, OnceLock<T> => |cell, reader| reader.once(cell.get().map(|content| content as _)));
read!(<[T, F: FnOnce() -> T]> LazyCell<T, F>, LazyLock<T, F>
    => |lazy, reader| reader.lazy(Self::get(lazy).map(|content| content as _)));
read!(<[]> atomic::AtomicBool, atomic::AtomicUsize, atomic::AtomicIsize, atomic::AtomicU8, atomic::AtomicI8,
    atomic::AtomicU16, atomic::AtomicI16, atomic::AtomicU32, atomic::AtomicI32, atomic::AtomicU64, atomic::AtomicI64
    => |cell, reader| reader.cell(Some(&cell.load(atomic::Ordering::Relaxed))));

read!(<[T]> Option<T> => |option, reader| match option {
    Some(value) => reader.newtype("Some", value),
    None => reader.null(),
});
read!(<[T, E]> Result<T, E> => |result, reader| match result {
    Ok(value) => reader.newtype("Ok", value),
    Err(error) => reader.newtype("Err", error),
});
read!(<[T]> Poll<T> => |poll, reader| match poll {
    Poll::Ready(value) => reader.newtype("Ready", value),
    Poll::Pending => reader.record("Pending", &[]),
});
read!(<[B, C]> ControlFlow<B, C> => |flow, reader| match flow {
    ControlFlow::Break(value) => reader.newtype("Break", value),
    ControlFlow::Continue(value) => reader.newtype("Continue", value),
});
read!(<[T]> std::cmp::Reverse<T> => |wrapper, reader| reader.newtype("Reverse", &wrapper.0));
read!(<[T]> Range<T> => |range, reader| reader.record("Range", &[("start", &range.start), ("end", &range.end)]));
read!(<[T]> RangeFrom<T> => |range, reader| reader.record("RangeFrom", &[("start", &range.start)]));
read!(<[T]> RangeInclusive<T>
    => |range, reader| reader.record("RangeInclusive", &[("start", range.start()), ("end", range.end())]));

struct Changing<'a, T: ?Sized>(&'a T);
read!(<[T: ?Sized]> Changing<'_, T> => |content, reader| reader.cell(Some(&content.0)));

/// Never waits: the caller may be the one that holds the lock.
fn locked<G>(attempt: TryLockResult<G>, reader: &mut Reader) -> Item {
    match attempt {
        Ok(guard) => reader.cell(Some(&guard)),
        Err(TryLockError::Poisoned(error)) => reader.cell(Some(error.get_ref())),
        Err(TryLockError::WouldBlock) => reader.cell(None),
    }
}

impl Reader {
    pub(super) fn newtype(&mut self, name: &str, content: &dyn Value) -> Item {
        self.record(name, &[("*", content)])
    }

    pub(super) fn null(&mut self) -> Item {
        self.atom(9, &"null")
    }

    fn cell(&mut self, content: Option<&dyn Value>) -> Item {
        self.may_change = true;
        match content {
            Some(content) => content.read(self),
            None => self.withheld(),
        }
    }

    fn once(&mut self, content: Option<&dyn Value>) -> Item {
        self.cell(Some(content.unwrap_or(&None::<()>)))
    }

    /// Whether it has been forced yet is nothing that its users can see.
    fn lazy(&mut self, content: Option<&dyn Value>) -> Item {
        match content {
            Some(content) => content.read(self),
            None => self.withheld(),
        }
    }
}
