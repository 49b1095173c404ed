//! Finds WGSL that would exhaust naga's stack. It limits how deep brackets go, but it also recurses
//! once for each operator of `a + b + c`, and for each `else if`.

/// The most signs of operators in one statement. An `else` takes the stack of two, and counts so.
/// A list's items count separately.
pub(crate) const LONGEST: usize = 8192;

/// A bracket that is open.
struct Bracket {
    /// The chain's length at its start, to which each item inside it adds its own.
    before: usize,
    longest: usize,
}

/// The byte at which a chain in `source` grows too long, if one does.
pub(crate) fn overlong(source: &str) -> Option<usize> {
    let (mut open, mut length, mut has_block_ended) = (Vec::<Bracket>::new(), 0, false);
    for (at, symbol) in code(source) {
        let start = open.last().map_or(0, |it| it.before);
        if std::mem::take(&mut has_block_ended) {
            length = if source[at..].starts_with("else") { length + 2 } else { start };
        }
        match symbol {
            '(' | '[' | '{' => open.push(Bracket { before: length, longest: length }),
            ',' | ';' => length = start,
            ')' => length = open.pop().map_or(length, |it| it.longest),
            ']' => length = open.pop().map_or(length, |it| it.longest) + 1,
            '}' => (length, has_block_ended) = (open.pop().map_or(0, |it| it.before), true),
            _ => length += usize::from("+-*/%&|^<>=!~.".contains(symbol)),
        }
        if length > LONGEST {
            return Some(at);
        }
        open.last_mut().into_iter().for_each(|it| it.longest = it.longest.max(length));
    }
    None
}

/// Each character that isn't blank or in a comment, with its place.
fn code(source: &str) -> impl Iterator<Item = (usize, char)> {
    let is_break = |it| matches!(it, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let (mut next, mut comments) = (0, 0);
    std::iter::from_fn(move || {
        loop {
            let (at, rest) = (next, &source[next..]);
            match rest.as_bytes() {
                [b'/', b'*', ..] => (next, comments) = (at + 2, comments + 1),
                [b'*', b'/', ..] if comments > 0 => (next, comments) = (at + 2, comments - 1),
                [b'/', b'/', ..] if comments == 0 => next += rest.find(is_break)?,
                _ => {
                    let symbol = rest.chars().next()?;
                    next += symbol.len_utf8();
                    if comments == 0 && symbol.is_ascii_graphic() {
                        return Some((at, symbol));
                    }
                }
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_refused(start: &str, link: &str, end: &str) -> bool {
        overlong(&format!("fn f() {{ {start}{}{end} }}", link.repeat(LONGEST + 1))).is_some()
    }

    #[test]
    fn a_chain_is_found_through_calls_blocks_and_comments() {
        assert!(is_refused("_ = x", " + g(x, x)", ";"));
        assert!(is_refused("_ = x", "[0]", ";"));
        assert!(is_refused("if x {}", " /* ; */ else if x { g(); }", ""));
        assert!(is_refused("// é /*\u{2028}_ = x", " // ;\n - x", ";"));
        let inner = " + x".repeat(LONGEST / 2 + 1);
        assert!(overlong(&format!("g(x{inner}, x){inner}")).is_some());
    }

    #[test]
    fn many_short_ones_are_not() {
        assert!(!is_refused("_ = array(", "-1.5, ", ");"));
        assert!(!is_refused("", "x += x * x;", ""));
        assert!(!is_refused("", "if x > y {} else {}", ""));
        assert!(!is_refused("/* /* */", " -", "*/"));
    }
}
