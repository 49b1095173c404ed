//! A timeline as SVG, and as pixels.

use std::ops::Range;

use super::font::{self, ADVANCE, HEIGHT};
use super::{Colour, INK, Mark, PAPER, Timeline, width};

/// How many pixels there are to a unit of the picture.
const SCALE: u32 = 2;

impl Timeline {
    /// An SVG file of it.
    pub fn svg(&self) -> String {
        let paint = |[red, green, blue]: Colour| format!("#{red:02x}{green:02x}{blue:02x}");
        let element = |mark: &Mark| match mark {
            Mark::Block { across, down, colour } => {
                let (x, y, fill) = (across.start, down.start, paint(*colour));
                let (wide, tall) = (across.len(), down.len());
                format!(r#"<rect x="{x}" y="{y}" width="{wide}" height="{tall}" fill="{fill}"/>"#)
            }
            Mark::Text { corner: [x, y], text, upwards } => {
                let (turn, length) = (if *upwards { " rotate(-90)" } else { "" }, width(text));
                let place = format!(r#"transform="translate({x} {y}){turn}" y="{HEIGHT}""#);
                format!(r#"<text {place} textLength="{length}">{}</text>"#, escaped(text))
            }
        };
        let ([wide, tall], ink, paper) = (self.size, paint(INK), paint(PAPER));
        let head = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {wide} {tall}" xml:space="preserve" font-family="monospace" font-size="10" fill="{ink}">
<rect width="{wide}" height="{tall}" fill="{paper}"/>"#
        );
        let lines = [head].into_iter().chain(self.marks.iter().map(element));
        lines.chain(["</svg>".into()]).map(|line| line + "\n").collect()
    }

    /// Its width and height in pixels, and those as red, green and blue in reading order.
    pub fn pixels(&self) -> ([u32; 2], Vec<[u8; 3]>) {
        let [wide, tall] = self.size.map(|side| side * SCALE);
        let mut pixels = vec![PAPER; wide as usize * tall as usize];
        let mut fill = |across: Range<u32>, down: Range<u32>, colour| {
            let [left, right] = [across.start, across.end].map(|x| (x * SCALE).min(wide) as usize);
            for y in down.start * SCALE..(down.end * SCALE).min(tall) {
                pixels[(y * wide) as usize..][left..right].fill(colour);
            }
        };
        for mark in &self.marks {
            match mark {
                Mark::Block { across, down, colour } => fill(across.clone(), down.clone(), *colour),
                Mark::Text { corner: [left, top], text, upwards } => {
                    for [along, below] in dots(text) {
                        let [x, y] = match upwards {
                            true => [left + below, top - 1 - along],
                            false => [left + along, top + below],
                        };
                        fill(x..x + 1, y..y + 1, INK);
                    }
                }
            }
        }
        ([wide, tall], pixels)
    }
}

/// How far along the line, and how far below its top, each dot of `text` lies.
fn dots(text: &str) -> impl Iterator<Item = [u32; 2]> {
    let placed = |(place, letter)| font::dots(letter).map(move |[x, y]| [place * ADVANCE + x, y]);
    (0_u32..).zip(text.chars()).flat_map(placed)
}

/// `text` as XML can hold it. A title may be a file's name, with anything in it.
fn escaped(text: &str) -> String {
    let is_forbidden = |it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}');
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(is_forbidden, "?")
}
