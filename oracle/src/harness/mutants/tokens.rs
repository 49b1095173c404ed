//! Splits valid WGSL into tokens. naga's own lexer is private, and its IR has lost the operators'
//! places and folded the constants.

use std::ops::Range;

/// Each before any that it begins with.
const LONG_SYMBOLS: [&str; 21] = [
    "<<=", ">>=", "->", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "==", "!=",
    "<=", ">=", "&&", "||", "<<", ">>",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// In bytes.
    pub start: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Number,
    Symbol,
}

impl Token<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

/// The tokens of `source`, without its comments or its types' parameters, such as `<f32>`.
pub(super) fn tokens(source: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut start) = (Vec::<Token>::new(), 0);
    while let Some(first) = source[start..].chars().next() {
        let rest = &source[start..];
        let is_digit = |at| rest.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
        let (kind, length) = match first {
            _ if first.is_whitespace() => (None, first.len_utf8()),
            _ if rest.starts_with("//") => (None, rest.find(['\n', '\r']).unwrap_or(rest.len())),
            _ if rest.starts_with("/*") => (None, nested(rest, "/*", "*/")),
            '<' if tokens.last().is_some_and(|it| takes_parameters(it.text)) => {
                (None, nested(rest, "<", ">"))
            }
            _ if is_digit(0) || first == '.' && is_digit(1) => (Some(Kind::Number), number(rest)),
            _ if is_in_word(first) => {
                (Some(Kind::Word), rest.find(|it| !is_in_word(it)).unwrap_or(rest.len()))
            }
            _ => {
                let long = LONG_SYMBOLS.iter().find(|it| rest.starts_with(**it));
                (Some(Kind::Symbol), long.map_or(first.len_utf8(), |it| it.len()))
            }
        };
        tokens.extend(kind.map(|kind| Token { kind, text: &rest[..length], start }));
        start += length;
    }
    tokens
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn takes_parameters(word: &str) -> bool {
    matches!(word, "array" | "atomic" | "bitcast" | "ptr" | "var" | "vec2" | "vec3" | "vec4")
        || matches!(word.as_bytes(), [b'm', b'a', b't', b'2'..=b'4', b'x', b'2'..=b'4'])
        || word.starts_with("texture_")
}

/// The length of `text` up to the `close` that matches the `open` that it begins with.
fn nested(text: &str, open: &str, close: &str) -> usize {
    let (mut depth, mut at, bytes) = (1, open.len(), text.as_bytes());
    while depth > 0 && at < bytes.len() {
        (depth, at) = match &bytes[at..] {
            rest if rest.starts_with(open.as_bytes()) => (depth + 1, at + open.len()),
            rest if rest.starts_with(close.as_bytes()) => (depth - 1, at + close.len()),
            _ => (depth, at + 1),
        };
    }
    at
}

/// The length of the literal that `text` begins with.
fn number(text: &str) -> usize {
    let bytes = text.as_bytes();
    let exponent = if matches!(bytes, [b'0', b'x' | b'X', ..]) { b'p' } else { b'e' };
    let continues = |at: usize| match bytes[at] {
        b'+' | b'-' => bytes[at - 1].to_ascii_lowercase() == exponent,
        byte => byte.is_ascii_alphanumeric() || byte == b'.',
    };
    (1..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len())
}
