//! The distinct ones among some texts.

/// Each distinct text and how often it occurs, in the order of their bytes.
pub fn tally<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<(&'a str, usize)> {
    // Apart from the iterator, so that it is compiled once.
    fn count_runs(mut texts: Vec<&str>) -> Vec<(&str, usize)> {
        texts.sort_unstable();
        texts.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect()
    }
    count_runs(texts.into_iter().collect())
}

/// Each distinct text, in the order of their bytes.
pub fn distinct<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    tally(texts).into_iter().map(|(text, _)| text).collect()
}
