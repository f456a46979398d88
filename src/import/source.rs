//! A file to be read, wherever its bytes come from.

use std::io::{self, Cursor, Read};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What a file is used as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Expression,
    Samples,
    Sets,
    Ranks,
}

/// Not `Send`: in a browser only the thread that was handed a file can read it.
pub struct Source<'a> {
    /// The file name, without its folder.
    pub name: String,
    /// In bytes, as stored.
    pub size: u64,
    /// The role that the user gave the file. Without one it is recognised from the content.
    pub role: Option<Role>,
    /// Reads from the first byte. It may be called more than once; each read has a fixed cost, so
    /// few large reads are best.
    pub open: Box<dyn Fn() -> io::Result<Box<dyn Read + 'a>> + 'a>,
}

impl<'a> Source<'a> {
    pub fn from_bytes(name: &str, bytes: &'a [u8], role: Option<Role>) -> Self {
        Self {
            name: name.into(),
            size: bytes.len() as u64,
            role,
            open: Box::new(move || Ok(Box::new(Cursor::new(bytes)))),
        }
    }
}
