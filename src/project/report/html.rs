//! HTML in which only literals are markup, so that a name from the data is always text.

use std::fmt::{self, Display, Write};

#[derive(Default)]
pub struct Html(String);

/// Appends like `write!`, and escapes each argument. The template cannot capture a variable.
macro_rules! html {
    ($page:expr, $template:literal, $($text:expr),+) => {
        $page.formatted(format_args!(
            concat!($template),
            $($crate::project::report::html::Escaped(&$text)),+
        ))
    };
}
pub(super) use html;

impl Html {
    pub fn markup(&mut self, markup: &'static str) {
        self.0 += markup;
    }

    /// For [`html`] alone.
    pub fn formatted(&mut self, escaped: fmt::Arguments) {
        self.0.write_fmt(escaped).expect("a string takes any text");
    }

    pub fn finish(self) -> String {
        self.0
    }
}

/// Safe between tags and in an attribute in double quotes.
pub struct Escaped<'a>(pub &'a dyn Display);

impl Display for Escaped<'_> {
    fn fmt(&self, page: &mut fmt::Formatter) -> fmt::Result {
        let text = self.0.to_string().replace('&', "&amp;");
        page.write_str(&text.replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;"))
    }
}
