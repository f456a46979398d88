//! How much input is accepted.

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Genes times samples.
    pub values: u64,
}

impl Limits {
    /// WebAssembly has 4 GiB of memory, and no allocation may pass 2 GiB.
    pub const BROWSER: Self = Self { values: 120_000_000 };
    pub const COMMAND_LINE: Self = Self { values: 4_000_000_000 };
}
