//! Work on the pool while the calling thread does what only it can, such as writing a file.

use super::share_out;

/// `work(piece)` for each of `pieces` on the pool, and meanwhile `own()` on this thread.
pub fn beside<Piece, T>(
    pieces: impl ExactSizeIterator<Item = Piece> + Send,
    work: impl Fn(Piece) + Sync,
    own: impl FnOnce() -> T,
) -> T {
    let work = |(): &mut (), piece| {
        work(piece);
        Ok(())
    };
    rayon::in_place_scope(|scope| {
        scope.spawn(|_| share_out(pieces, || (), work).expect("the work cannot fail"));
        own()
    })
}
