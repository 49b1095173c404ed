//! Finds the constants that naga worked out with the host's maths library.

use std::fmt;

use naga::{Expression, Module, Span};

/// The calls in `source` whose results may differ from one machine to the next.
///
/// naga's parser evaluates `sin(1.0)` and its kin with the platform's library, and leaves only the
/// result in `module`. So a call that the source has and the module lacks was folded.
pub fn host_folded(source: &str, module: &Module) -> Vec<HostFolded> {
    let functions = || module.functions.iter().map(|(_, function)| function);
    let entry_points = module.entry_points.iter().map(|entry| &entry.function);
    let arenas = functions().chain(entry_points).map(|function| &function.expressions);
    let mut kept = Vec::new();
    for arena in arenas.chain([&module.global_expressions]) {
        let calls = arena.iter().filter(|(_, call)| matches!(call, Expression::Math { .. }));
        kept.extend(calls.filter_map(|(call, _)| Some(arena.get_span(call).to_range()?.start)));
    }
    let is_redefined = |name| functions().any(|own| own.name.as_deref() == Some(name));

    let tokens = tokens(source);
    let calls = tokens.windows(2).filter(|pair| pair[1].1 == "(").map(|pair| pair[0]);
    let folded = |(start, name): (usize, &str)| {
        let function = *INEXACT.iter().find(|&&inexact| inexact == name)?;
        let span = Span::from(start..start + name.len());
        (!kept.contains(&start) && !is_redefined(function)).then(|| HostFolded {
            span,
            line: span.location(source).line_number,
            function,
        })
    };
    calls.filter_map(folded).collect()
}

/// A call that naga evaluated with the host's maths library.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HostFolded {
    /// The function's name in the source.
    pub span: Span,
    /// Its line, counting from one.
    pub line: u32,
    /// The built-in that is called.
    pub function: &'static str,
}

impl fmt::Display for HostFolded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "line {}: `{}` of a constant may differ between machines; write its value as a literal",
            self.line, self.function
        )
    }
}

/// What naga folds by more than `+ − × ÷ √`.
const INEXACT: [&str; 18] = [
    "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "asinh", "acosh",
    "atanh", "exp", "exp2", "log", "log2", "pow",
];

/// Each word or other character outside comments, with its offset.
fn tokens(source: &str) -> Vec<(usize, &str)> {
    let (mut tokens, mut rest, mut comments) = (Vec::new(), source, 0);
    while let Some(first) = rest.chars().next() {
        let length = if rest.starts_with("/*") {
            comments += 1;
            2
        } else if comments > 0 && rest.starts_with("*/") {
            comments -= 1;
            2
        } else if comments > 0 || first.is_whitespace() {
            first.len_utf8()
        } else if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else {
            let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
            let length = word.max(first.len_utf8());
            tokens.push((source.len() - rest.len(), &rest[..length]));
            length
        };
        rest = &rest[length..];
    }
    tokens
}
