//! The `ogive` command: the page's core, on files and folders.

mod cli;

use std::process::ExitCode;

/// The status for input that cannot be used, as for a mistyped flag.
const BAD_INPUT: u8 = 2;

fn main() -> ExitCode {
    match cli::run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(BAD_INPUT)
        }
    }
}
