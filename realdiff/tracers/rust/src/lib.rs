//! What realdiff's probes call, inside the tests of a Rust project.
//!
//! This crate alone is compiled with `RUSTC_BOOTSTRAP`. Specialisation lets it read a value of any type, even a
//! generic parameter, so the project gains no bound and is still compiled as stable Rust.

#![feature(specialization, thread_local, core_intrinsics, const_eval_select)]
#![feature(auto_traits, negative_impls, formatting_options, lazy_get)]
#![allow(incomplete_features, internal_features, stable_features, unused_features)]

mod allowance;
mod arguments;
mod calls;
mod effects;
mod frames;
mod json;
mod plan;
mod probes;
mod reachability;
mod spawners;
mod statics;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod system;
mod tasks;
mod tracing;
mod values;
mod writer;

pub use arguments::Argument;
pub use probes::{enter, enter_const, ConstProbe, Once, Probe};
pub use statics::register;
pub use tasks::{enter_task, never, Lazy, Task};
pub use values::{diverted, Fields, Item, Reader, Value, FORMATTED};

/// Runs a block before `main`.
#[macro_export]
macro_rules! at_start {
    ($body:block) => {
        const _: () = {
            #[used]
            #[cfg_attr(target_vendor = "apple", link_section = "__DATA,__mod_init_func")]
            #[cfg_attr(not(target_vendor = "apple"), link_section = ".init_array")]
            static __REALDIFF_START: extern "C" fn() = {
                extern "C" fn __realdiff_start() $body
                __realdiff_start
            };
        };
    };
}

at_start!({
    if plan::load() {
        probes::remember_panics();
        writer::flush_at_exit();
    }
});
