//! Users' text, made fit for a document.

/// `text` with each character that XML forbids, or that a reader can't see, spelt as an escape.
/// Line feeds stay.
pub(crate) fn legible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let is_forbidden = character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
        if is_forbidden && character != '\n' {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}
