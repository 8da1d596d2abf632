//! Sees what the project reads and writes, by standing in for the few functions of glibc that the standard library
//! does it through. Each passes its call on unchanged.

use std::ffi::{c_char, c_int, c_uint, c_void, CStr};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

use crate::effects::Effect;
use crate::frames::{with_known_thread, with_thread, Thread};
use crate::json::mix;
use crate::plan::plan;
use crate::writer;

const RTLD_NEXT: *mut c_void = -1isize as *mut c_void;
const ACCESS_MODE: c_int = 3;
/// With this flag and size, the standard library asks for the keys of its hash maps.
const HASH_KEYS: (usize, c_uint) = (16, 4);

#[repr(C)]
struct Piece(*const u8, usize);

extern "C" {
    fn dlsym(handle: *mut c_void, name: *const c_char) -> *mut c_void;
    fn __errno_location() -> *mut c_int;
}

/// Defines each function to call glibc's, and then to run its block on what that returned.
macro_rules! intercept {
    ($(fn $name:ident($($parameter:ident: $type:ty),*) -> $returns:ty, |$result:ident| $observe:block)*) => {$(
        #[no_mangle]
        unsafe extern "C" fn $name($($parameter: $type),*) -> $returns {
            static REAL: AtomicPtr<c_void> = AtomicPtr::new(std::ptr::null_mut());
            if REAL.load(Relaxed).is_null() {
                REAL.store(dlsym(RTLD_NEXT, concat!(stringify!($name), "\0").as_ptr().cast()), Relaxed);
            }
            let real = std::mem::transmute::<*mut c_void, unsafe extern "C" fn($($type),*) -> $returns>;
            let $result = real(REAL.load(Relaxed))($($parameter),*);
            let error = *__errno_location();
            $observe
            *__errno_location() = error;
            $result
        }
    )*};
}

intercept! {
    fn write(descriptor: c_int, bytes: *const u8, size: usize) -> isize, |count| {
        wrote(descriptor, &[Piece(bytes, size)], count);
    }
    fn writev(descriptor: c_int, pieces: *const Piece, size: c_int) -> isize, |count| {
        if count > 0 {
            wrote(descriptor, std::slice::from_raw_parts(pieces, size as usize), count);
        }
    }
    fn send(socket: c_int, bytes: *const u8, size: usize, flags: c_int) -> isize, |count| {
        wrote(socket, &[Piece(bytes, size)], count);
    }
    fn open64(path: *const c_char, flags: c_int, mode: c_uint) -> c_int, |descriptor| {
        if flags & ACCESS_MODE == 0 {
            opened(path, "");
        } else if descriptor >= 0 {
            while_collecting(|thread| thread.add_effect(Effect::File(&name_of(descriptor), &[])));
        }
    }
    fn opendir(path: *const c_char) -> *mut c_void, |_folder| {
        opened(path, "/");
    }
    fn unlink(path: *const c_char) -> c_int, |status| {
        acted("remove", &[path], status);
    }
    fn mkdir(path: *const c_char, mode: c_uint) -> c_int, |status| {
        acted("mkdir", &[path], status);
    }
    fn rmdir(path: *const c_char) -> c_int, |status| {
        acted("rmdir", &[path], status);
    }
    fn rename(from: *const c_char, to: *const c_char) -> c_int, |status| {
        acted("rename", &[from, to], status);
    }
    fn getrandom(bytes: *mut u8, size: usize, flags: c_uint) -> isize, |_count| {
        // Hash maps take the same order on both sides, and another in each repeat.
        if let Some(plan) = plan().filter(|_| (size, flags) == HASH_KEYS) {
            bytes.cast::<[u64; 2]>().write_unaligned([mix(1, plan.seed), mix(2, plan.seed)]);
        }
    }
}

fn while_collecting(work: impl FnOnce(&mut Thread)) {
    with_known_thread(|thread| {
        if thread.open_seeds > 0 {
            work(thread);
        }
    });
}

/// A path, or a kind such as `socket` or `pipe`.
fn name_of(descriptor: c_int) -> String {
    let target = std::fs::read_link(format!("/proc/self/fd/{descriptor}")).unwrap_or_default();
    let name = target.to_string_lossy();
    name.split_once(":[").map_or(&*name, |(kind, _)| kind).to_owned()
}

unsafe fn wrote(descriptor: c_int, pieces: &[Piece], count: isize) {
    while_collecting(|thread| {
        let name = (descriptor > 2).then(|| name_of(descriptor));
        let mut left = count.max(0) as usize;
        for piece in pieces.iter().filter(|piece| piece.1 > 0 && count > 0) {
            let bytes = std::slice::from_raw_parts(piece.0, piece.1.min(left));
            left -= bytes.len();
            match &name {
                None => thread.add_effect(Effect::Output(bytes)),
                // An executor wakes itself through one of these.
                Some(name) if name == "anon_inode" => {}
                Some(name) => thread.add_effect(Effect::File(name, bytes)),
            }
        }
    });
}

unsafe fn acted(verb: &str, paths: &[*const c_char], status: c_int) {
    if status == 0 {
        while_collecting(|thread| {
            let paths: Vec<_> = paths.iter().map(|&path| CStr::from_ptr(path).to_string_lossy()).collect();
            thread.add_effect(Effect::Action(&format!("{verb} {}", paths.join(" "))));
        });
    }
}

/// A member that opens an edited file, or lists its folder, has read something edited. So has one that fails to.
unsafe fn opened(path: *const c_char, suffix: &str) {
    let is_wanted = plan().is_some_and(|plan| plan.reach || !plan.files.is_empty() || !plan.test_data.is_empty());
    if !is_wanted || path.is_null() {
        return;
    }
    with_thread(|thread| {
        let plan = thread.plan;
        let path = absolute(Path::new(&*CStr::from_ptr(path).to_string_lossy()));
        let Ok(inside) = path.strip_prefix(plan.root).map(Path::to_string_lossy) else { return };
        let shows = |file: &&str| match suffix {
            "" => *file == inside,
            _ => file.rsplit_once('/').map_or("", |(folder, _)| folder) == inside,
        };
        writer::note_opened(&format!("{inside}{suffix}"), plan.test_data.iter().any(shows));
        let causes: Vec<_> = plan.files.iter().copied().filter(shows).collect();
        if !causes.is_empty() {
            writer::note_causes(&causes);
            thread.reach(thread.frames.len(), &causes, true);
        }
    });
}

fn absolute(path: &Path) -> PathBuf {
    if let Ok(real) = path.canonicalize() {
        return real;
    }
    let mut result = std::env::current_dir().unwrap_or_default();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(result.pop()),
            other => result.push(other),
        }
    }
    result
}
