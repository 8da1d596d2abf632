//! Tells from its type whether a call can change anything through an argument.

use std::cell::UnsafeCell;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

/// It cannot change behind a shared reference, so a call leaves it as it found it, however large it is.
pub auto trait Frozen {}
/// Nothing that can change through it has another owner, so what a call does to it is the call's own business.
pub auto trait Sealed {}

impl<T: ?Sized> !Frozen for UnsafeCell<T> {}
impl<T: ?Sized> !Sealed for &mut T {}
impl<T: ?Sized + Frozen> Sealed for &T {}

/// For the types whose pointers lead only to what their parameters stand for.
macro_rules! pointers {
    ($($trait:ident),*) => {$(
        impl<T: ?Sized> !$trait for *const T {}
        impl<T: ?Sized> !$trait for *mut T {}
        impl<T: ?Sized + Frozen> $trait for Rc<T> {}
        impl<T: ?Sized + Frozen> $trait for Arc<T> {}
        impl<T: Frozen> $trait for std::slice::Iter<'_, T> {}
        impl<T: ?Sized + $trait> $trait for Box<T> {}
        impl<T: $trait> $trait for Vec<T> {}
        impl<T: $trait> $trait for std::vec::IntoIter<T> {}
        impl<T: $trait> $trait for VecDeque<T> {}
        impl<T: $trait> $trait for LinkedList<T> {}
        impl<T: $trait> $trait for BinaryHeap<T> {}
        impl<T: $trait> $trait for BTreeSet<T> {}
        impl<T: $trait, S> $trait for HashSet<T, S> {}
        impl<K: $trait, V: $trait> $trait for BTreeMap<K, V> {}
        impl<K: $trait, V: $trait, S> $trait for HashMap<K, V, S> {}
    )*};
}
pointers!(Frozen, Sealed);

pub trait Lending {
    /// Given by value, it may still be a way to change what the caller has.
    const LENDS: bool;
}

impl<T> Lending for T {
    default const LENDS: bool = true;
}

impl<T: Sealed> Lending for T {
    const LENDS: bool = false;
}
