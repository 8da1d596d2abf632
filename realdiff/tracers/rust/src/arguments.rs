//! Holds on to what a call's arguments point to, which the caller still has when the call ends.

use std::fmt::{self, Formatter, Write};
use std::mem::{self, MaybeUninit};
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;

use crate::reachability::{Frozen, Lending};
use crate::values::{Item, Reader, Value};

/// Every type is one.
pub trait Argument: Value {
    /// `is_read` says that the outcome is sure to be read, and so is worth more than a copied pointer.
    fn keep(&self, is_read: bool) -> Option<Kept>;
}

type Pointer = MaybeUninit<[*const (); 2]>;
type Look<'a> = Box<dyn Fn(&mut Reader) -> Option<Item> + 'a>;

pub enum Kept {
    Borrowed(Pointer, unsafe fn(&Pointer, &mut Reader) -> Item),
    Watched(Look<'static>),
    /// The call may change something through it that cannot be read afterwards.
    Lost,
}

impl Kept {
    fn borrowed<T: ?Sized>(target: &T) -> Kept {
        unsafe fn read<T: ?Sized>(pointer: &Pointer, reader: &mut Reader) -> Item {
            T::read(*pointer.as_ptr().cast::<&T>(), reader)
        }
        let mut pointer = Pointer::uninit();
        // SAFETY: a reference is at most two words.
        unsafe { pointer.as_mut_ptr().cast::<&T>().write(target) };
        Kept::Borrowed(pointer, read::<T>)
    }

    fn watched(look: Look<'_>) -> Kept {
        // SAFETY: it is dropped when the call ends, which the types of its arguments outlive.
        Kept::Watched(unsafe { mem::transmute::<Look<'_>, Look<'static>>(look) })
    }

    /// # Safety
    /// The call that was given the argument must not have returned yet.
    pub(crate) unsafe fn read(&self, reader: &mut Reader) -> Option<Item> {
        match self {
            Kept::Borrowed(pointer, read) => Some(read(pointer, reader)),
            Kept::Watched(look) => look(reader),
            Kept::Lost => Some(reader.withheld()),
        }
    }
}

impl<T> Argument for T {
    default fn keep(&self, _: bool) -> Option<Kept> {
        if T::LENDS {
            Some(Kept::Lost)
        } else {
            None
        }
    }
}

impl<T: ?Sized> Argument for &T {
    default fn keep(&self, _: bool) -> Option<Kept> {
        Some(Kept::borrowed::<T>(self))
    }
}

impl<T: ?Sized + Frozen> Argument for &T {
    fn keep(&self, _: bool) -> Option<Kept> {
        None
    }
}

impl<T: ?Sized> Argument for &mut T {
    default fn keep(&self, _: bool) -> Option<Kept> {
        Some(Kept::borrowed::<T>(self))
    }
}

impl<T: ?Sized> Argument for Pin<&mut T> {
    fn keep(&self, _: bool) -> Option<Kept> {
        Some(Kept::borrowed::<T>(self))
    }
}

impl<T> Argument for Option<T> {
    fn keep(&self, is_read: bool) -> Option<Kept> {
        match self {
            Some(inner) => T::keep(inner, is_read),
            None => None,
        }
    }
}

macro_rules! counted {
    ($($pointer:ident),*) => {$(
        impl<T: ?Sized> Argument for $pointer<T> {
            /// A weak pointer to a value with one owner would make `get_mut` fail, and nobody else can see it.
            fn keep(&self, is_read: bool) -> Option<Kept> {
                if !Self::LENDS || $pointer::strong_count(self) == 1 {
                    return None;
                } else if !is_read {
                    return Some(Kept::Lost);
                }
                let weak = $pointer::downgrade(self);
                Some(Kept::watched(Box::new(move |reader| match weak.upgrade() {
                    Some(strong) => Some(Value::read(&strong, reader)),
                    None => None,
                })))
            }
        }
    )*};
}
counted!(Rc, Arc);

/// What a `fmt` leaves in its formatter is the text that it writes.
impl Argument for &mut Formatter<'_> {
    fn keep(&self, is_read: bool) -> Option<Kept> {
        if !is_read {
            return Some(Kept::Lost);
        }
        // SAFETY: a reference and a pointer are laid out alike, and the call has not begun to use its own.
        let tap = unsafe { Tap::attach(*(self as *const Self).cast()) };
        Some(Kept::watched(Box::new(move |reader| Some(reader.string(&tap.written())))))
    }
}

/// Stands between a formatter and where it writes to, until it is dropped.
struct Tap {
    place: *mut Formatter<'static>,
    copier: *mut Copier,
}

struct Copier {
    original: MaybeUninit<Formatter<'static>>,
    written: String,
}

impl Write for Copier {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.written.push_str(text);
        // SAFETY: `attach` moved it here.
        unsafe { self.original.assume_init_mut() }.write_str(text)
    }
}

impl Tap {
    unsafe fn attach(place: *mut Formatter<'static>) -> Tap {
        let options = (*place).options();
        let copier = Copier { original: MaybeUninit::new(place.read()), written: String::new() };
        let copier = Box::into_raw(Box::new(copier));
        place.write(Formatter::new(&mut *copier, options));
        Tap { place, copier }
    }

    fn written(&self) -> String {
        // SAFETY: it lives until this is dropped.
        unsafe { mem::take(&mut (*self.copier).written) }
    }
}

impl Drop for Tap {
    fn drop(&mut self) {
        // SAFETY: the call's probe ends before the call does, so the formatter is still there.
        unsafe { self.place.write(Box::from_raw(self.copier).original.assume_init()) }
    }
}
