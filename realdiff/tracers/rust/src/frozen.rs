//! Tells the types that cannot change behind a shared reference. A call leaves those as it found them, so they are
//! no part of its outcome, however large they are.

use std::cell::UnsafeCell;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

pub auto trait Frozen {}

impl<T: ?Sized> !Frozen for UnsafeCell<T> {}
impl<T: ?Sized> !Frozen for *const T {}
impl<T: ?Sized> !Frozen for *mut T {}

// The pointers in these lead only to what they own.
impl<T: ?Sized + Frozen> Frozen for Box<T> {}
impl<T: ?Sized + Frozen> Frozen for Rc<T> {}
impl<T: ?Sized + Frozen> Frozen for Arc<T> {}
impl<T: Frozen> Frozen for Vec<T> {}
impl<T: Frozen> Frozen for VecDeque<T> {}
impl<T: Frozen> Frozen for LinkedList<T> {}
impl<T: Frozen> Frozen for BinaryHeap<T> {}
impl<T: Frozen> Frozen for BTreeSet<T> {}
impl<T: Frozen, S> Frozen for HashSet<T, S> {}
impl<K: Frozen, V: Frozen> Frozen for BTreeMap<K, V> {}
impl<K: Frozen, V: Frozen, S> Frozen for HashMap<K, V, S> {}
