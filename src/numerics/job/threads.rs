//! Hands out pieces of work to the threads of rayon's pool.
//!
//! rayon's own iterators would be compiled anew for each of Ogive's many loops, which adds a
//! megabyte to the module, and would make new scratch space at every split.

use std::sync::{Mutex, OnceLock, PoisonError};

use crate::error::Result;

/// `work(scratch, piece)` for each of `pieces`, which the threads take in order as they come free.
pub fn share_out<S, Piece>(
    pieces: impl ExactSizeIterator<Item = Piece> + Send,
    scratch: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, Piece) -> Result<()> + Sync,
) -> Result<()> {
    let (count, queue) = (pieces.len(), Mutex::new(pieces));
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    on_threads(count, &|| {
        let mut own = None;
        while let Some(piece) = next() {
            call_apart(&work, own.get_or_insert_with(&scratch), piece)?;
        }
        Ok(())
    })
}

/// A browser switches to a function's optimised code only at its next call. Inlined, the work
/// would stay unoptimised for the whole loop.
#[inline(never)]
fn call_apart<S, Piece>(
    work: &impl Fn(&mut S, Piece) -> Result<()>,
    scratch: &mut S,
    piece: Piece,
) -> Result<()> {
    work(scratch, piece)
}

/// Runs `work` on up to `most` threads at once.
fn on_threads(most: usize, work: &(dyn Fn() -> Result<()> + Sync)) -> Result<()> {
    let threads = most.min(rayon::current_num_threads());
    if threads <= 1 {
        return work();
    }
    let failure = OnceLock::new();
    let run = || {
        if let Err(error) = work() {
            failure.get_or_init(|| error);
        }
    };
    // The caller works too. Left to wait, it would have to be woken after each loop.
    rayon::in_place_scope(|scope| {
        (1..threads).for_each(|_| scope.spawn(|_| run()));
        run();
    });
    failure.into_inner().map_or(Ok(()), Err)
}
