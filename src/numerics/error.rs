//! The ways in which work can fail.

pub type Result<T> = std::result::Result<T, Error>;

/// The page and the command line show the same message, so none names a flag or a button.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// A file or an option cannot be used. The text says where, why and what to do about it.
    #[error("{0}")]
    Input(String),

    #[error("Cancelled.")]
    Cancelled,

    #[error(
        "There is not enough memory for another {megabytes} MB. Use fewer genes or samples, \
         or run the `ogive` command line, which can use all of the computer's memory."
    )]
    OutOfMemory { megabytes: u64 },
}

/// Returns early with an [`Error::Input`], formatted like `format!`.
#[macro_export]
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::error::Error::Input(format!($($message)*)))
    };
}
pub use refuse;

/// An empty vector with room for `capacity` items.
///
/// Use it for any buffer that grows with the data: a failed ordinary allocation aborts the engine.
pub fn try_with_capacity<T>(capacity: usize) -> Result<Vec<T>> {
    let mut buffer = Vec::new();
    match buffer.try_reserve_exact(capacity) {
        Ok(()) => Ok(buffer),
        Err(_) => Err(Error::OutOfMemory {
            megabytes: (capacity as u64).saturating_mul(size_of::<T>() as u64).div_ceil(1_000_000),
        }),
    }
}
