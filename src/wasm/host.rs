//! The functions that every worker offers the core (`www/worker/host.ts`).

use std::sync::atomic::{AtomicU64, Ordering};

use wasm_bindgen::prelude::*;
use web_sys::File;

use crate::job::Monitor;

#[wasm_bindgen(js_namespace = ogiveHost)]
extern "C" {
    fn advanced(done: f64);
    #[wasm_bindgen(js_name = enteredStage)]
    fn entered_stage(name: &str);
    #[wasm_bindgen(js_name = isCancelled)]
    fn is_cancelled() -> bool;
    fn panicked(message: &str);
    #[wasm_bindgen(js_name = readFile, catch)]
    pub fn read_file(file: &File, position: f64, room: &mut [u8]) -> Result<usize, JsValue>;
}

#[wasm_bindgen(js_name = reportPanics)]
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string())));
}

/// Adds up the progress of all threads, in fixed point because there is no atomic float.
#[derive(Default)]
pub struct Progress(AtomicU64);

impl Monitor for Progress {
    fn advance(&self, share: f64) {
        const WHOLE: f64 = 1e15;
        let step = (share * WHOLE) as u64;
        advanced((self.0.fetch_add(step, Ordering::Relaxed) + step) as f64 / WHOLE);
    }

    fn enter_stage(&self, name: &str) {
        entered_stage(name);
    }

    fn is_cancelled(&self) -> bool {
        is_cancelled()
    }
}
