//! Puts the parser's and serde's complaints into the words of someone who types TOML.

/// A message lists the valid names if there are no more than this.
const MOST_LISTED: usize = 24;

/// Says that `typed` names no `what`, and which of `names` comes nearest.
pub fn unknown(what: &str, typed: &str, names: &[&str]) -> String {
    let opening = format!("unknown {what} `{}`", printable(typed));
    let Some(nearest) = nearest(typed, names) else {
        return format!("{opening}; there are none to choose from");
    };
    let mut message = format!("{opening}; the nearest valid one is `{}`", printable(nearest));
    if (2..=MOST_LISTED).contains(&names.len()) {
        message +=
            &format!(" (of {})", Vec::from_iter(names.iter().map(|it| printable(it))).join(", "));
    }
    message
}

/// The one of `names` that `typed` most likely stands for. Jaro-Winkler favours a shared start, so
/// a key that lacks its unit finds the one that has it.
pub fn nearest<'a>(typed: &str, names: &[&'a str]) -> Option<&'a str> {
    let typed = printable(typed).to_lowercase();
    let likeness = |name: &str| {
        let name = printable(name).to_lowercase();
        strsim::jaro_winkler(&typed, &name) + strsim::normalized_damerau_levenshtein(&typed, &name)
    };
    names.iter().copied().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

/// Text from a file, made fit for part of one line of a terminal.
pub fn printable(text: &str) -> String {
    let shown = |(place, it): (usize, char)| match place {
        ..80 if it.is_control() => '\u{fffd}',
        ..80 => it,
        _ => '…',
    };
    text.chars().take(81).enumerate().map(shown).collect()
}

/// Why `text` isn't TOML, with the line at fault and a mend for the usual slips.
pub(super) fn syntax(error: &toml::de::Error, text: &str) -> String {
    let at = error.span().map_or(0, |span| span.start);
    let (before, after) = text.split_at_checked(at).unwrap_or((text, ""));
    let line = [before.rsplit('\n').next(), after.lines().next()].map(Option::unwrap_or_default);
    let line = line.concat();
    let mend = if line.contains(['“', '”', '‘', '’']) {
        "; use straight quotes"
    } else if line.contains('\u{a0}') {
        "; it has a no-break space, so retype its spaces"
    } else if line.contains('\\') {
        "; write a path with `/`, or in 'single quotes'"
    } else if !text.contains("[end]") {
        "; with no `[end]`, the file may be cut short"
    } else {
        ""
    };
    format!("invalid TOML at `{}`: {}{mend}", printable(line.trim()), error.message())
}

/// One of serde's messages, without its Rust.
pub(super) fn misfit(message: &str) -> String {
    let unknowns = [("unknown field `", "key"), ("unknown variant `", "choice")];
    for (opening, what) in unknowns {
        let Some(rest) = message.strip_prefix(opening) else { continue };
        if let Some((typed, names)) = rest.rsplit_once("`, expected ") {
            return unknown(what, typed, &Vec::from_iter(names.split('`').skip(1).step_by(2)));
        }
    }
    if let Some(key) = message.strip_prefix("missing field ") {
        return format!("the key {key} is missing");
    }
    let wrong =
        ["invalid type: ", "invalid value: "].iter().find_map(|it| message.strip_prefix(it));
    match wrong.and_then(|rest| rest.rsplit_once(", expected ")) {
        Some((found, wanted)) => {
            format!("expected {}, and found {}", plain(wanted), printable(plain(found)))
        }
        None => message.into(),
    }
}

fn plain(kind: &str) -> &str {
    match kind {
        "f32" | "f64" => "a number",
        "u8" => "a whole number from 0 to 255",
        "u16" => "a whole number from 0 to 65535",
        "u32" => "a whole number from 0 to 4294967295",
        "u64" | "usize" => "a whole number from 0 up",
        "i32" | "i64" => "a whole number",
        "a boolean" => "`true` or `false`",
        "a sequence" => "a list, or tables headed [[like this]]",
        "sequence" => "a list",
        "map" | "a map" => "a table",
        _ if kind.starts_with("struct ") => "a table",
        _ => kind,
    }
}
