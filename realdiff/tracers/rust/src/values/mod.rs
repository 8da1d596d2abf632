//! Reads values into the contract's node tables, without running the project's code.

mod collections;
mod debug_syntax;
mod foreign;
mod reader;
mod standard;

pub use foreign::{diverted, FORMATTED};
pub use reader::{Item, Reader, Reading, TRUNCATED, UNIT};

/// Every type is one.
pub trait Value {
    fn read(&self, reader: &mut Reader) -> Item;
}

/// A type whose parts are known: one of the standard library's, or one of the project's, whose reader is generated.
pub trait Fields {
    fn fields(&self, reader: &mut Reader) -> Item;
}

impl<T: ?Sized> Value for T {
    default fn read(&self, reader: &mut Reader) -> Item {
        foreign::Foreign::read_foreign(self, reader)
    }
}

impl<T: ?Sized + Fields> Value for T {
    fn read(&self, reader: &mut Reader) -> Item {
        self.fields(reader)
    }
}
