//! Measuring and fitting text without a font file or a browser.

use super::palette::Paint;

pub const TITLE: Font = Font { size: 14.0, bold: true };
pub const AXIS_TITLE: Font = Font { size: 12.5, bold: false };
pub const LABEL: Font = Font { size: 11.5, bold: false };
pub const HEADING: Font = Font { size: 11.5, bold: true };
pub const SMALL: Font = Font { size: 10.5, bold: false };

/// Superscripts and subscripts are set as plain characters of this relative size, since most of
/// them are missing from Helvetica and Arial.
pub const SCRIPT_SIZE: f64 = 0.72;
pub const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉₋";
const PLAIN: &str = "0123456789−";

/// The advance widths that Helvetica and Arial share, from space to tilde, in thousandths of an em.
const WIDTHS: [u16; 95] = [
    278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333, 278, 278, 556, 556, 556,
    556, 556, 556, 556, 556, 556, 556, 278, 278, 584, 584, 584, 556, 1015, 667, 667, 722, 722, 667,
    611, 778, 722, 278, 500, 667, 556, 833, 722, 778, 667, 778, 722, 667, 611, 722, 667, 944, 667,
    667, 611, 278, 278, 278, 469, 556, 333, 556, 556, 500, 556, 556, 278, 556, 556, 222, 222, 500,
    222, 833, 556, 556, 556, 556, 333, 500, 278, 556, 500, 722, 500, 500, 500, 334, 260, 334, 584,
];

#[derive(Clone, Copy, Debug)]
pub struct Font {
    pub size: f64,
    pub bold: bool,
}

/// Which part of a text lies at its position. Vertically it is always the middle of a capital.
#[derive(Clone, Copy, PartialEq)]
pub enum Align {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy)]
pub struct TextStyle {
    pub font: Font,
    pub paint: Paint,
    pub align: Align,
}

/// For a superscript or subscript: its plain form, and how far it is lowered, in ems.
pub fn script(character: char) -> Option<(char, f64)> {
    [(SUPERSCRIPTS, -0.38), (SUBSCRIPTS, 0.2)].into_iter().find_map(|(scripts, drop)| {
        let (_, plain) = scripts.chars().zip(PLAIN.chars()).find(|pair| pair.0 == character)?;
        Some((plain, drop))
    })
}

fn advance(character: char) -> f64 {
    match character {
        ' '..='~' => f64::from(WIDTHS[character as usize - 32]) / 1000.0,
        '−' | '–' | '×' | '±' | '≤' | '≥' => 0.584,
        '…' | '—' | '\u{2e80}'.. => 1.0,
        _ if script(character).is_some() => 0.57 * SCRIPT_SIZE,
        _ if character.is_uppercase() => 0.76,
        _ => 0.6,
    }
}

impl Font {
    pub fn styled(self, paint: Paint, align: Align) -> TextStyle {
        TextStyle { font: self, paint, align }
    }

    pub fn line_height(self) -> f64 {
        1.2 * self.size
    }

    fn em(self) -> f64 {
        self.size * if self.bold { 1.09 } else { 1.0 }
    }

    pub fn width(self, text: &str) -> f64 {
        self.em() * text.chars().map(advance).sum::<f64>()
    }

    pub fn widest(self, texts: impl IntoIterator<Item: AsRef<str>>) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref())).fold(0.0, f64::max)
    }

    /// The length in bytes of as many `characters` as fit in `room`.
    fn fitting(self, characters: impl Iterator<Item = char>, mut room: f64) -> usize {
        let fits = |character: &char| {
            room -= self.em() * advance(*character);
            room >= 0.0
        };
        characters.take_while(fits).map(char::len_utf8).sum()
    }

    /// A phrase loses its end. An identifier loses its middle, since its end often tells it apart.
    pub fn shorten(self, text: &str, room: f64) -> String {
        if self.width(text) <= room + 0.01 {
            return text.into();
        }
        let room = room - self.width("…");
        let tail_room = if text.contains(' ') { 0.0 } else { 0.45 * room };
        let tail = &text[text.len() - self.fitting(text.chars().rev(), tail_room)..];
        let head = &text[..self.fitting(text.chars(), room - self.width(tail))];
        if head.is_empty() { String::new() } else { format!("{}…{tail}", head.trim_end()) }
    }

    /// Breaks a text after spaces and underscores into at most `most` lines, shortened as needed.
    pub fn wrap(self, text: &str, room: f64, most: usize) -> Vec<String> {
        let mut lines = Vec::new();
        let mut rest = text.trim();
        while lines.len() + 1 < most && self.width(rest) > room + 0.01 {
            let fitting = self.fitting(rest.chars(), room);
            let at_space = rest[fitting..].starts_with(' ').then_some(fitting);
            let earlier = || rest[..fitting].rfind([' ', '_']).map(|position| position + 1);
            let Some(end) = at_space.or_else(earlier) else { break };
            lines.push(rest[..end].trim_end().into());
            rest = rest[end..].trim_start();
        }
        if !rest.is_empty() {
            lines.push(self.shorten(rest, room));
        }
        lines
    }
}
