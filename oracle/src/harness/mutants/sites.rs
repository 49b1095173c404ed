//! The places at which a shader can be altered, and what each may become.

use std::collections::HashMap;
use std::ops::Range;

use naga::ScalarKind;

use super::Kind;
use super::tokens::{self, Token};

/// A real constant is made 1% larger, 10% smaller, or zero.
const NUDGES: [f64; 2] = [1.01, 0.9];

/// One operation, constant or comparison.
pub(super) struct Site {
    pub kind: Kind,
    /// Where its first token begins, in bytes.
    pub start: usize,
    /// The function that it lies in.
    pub function: Option<String>,
    pub edits: Vec<Edit>,
}

/// Some bytes of a file, and what replaces them.
#[derive(Clone, Debug)]
pub(super) struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

/// The type of each named constant, and whether it is an override.
pub(super) type Names = HashMap<String, (ScalarKind, bool)>;

/// Every site of one file, in order.
pub(super) fn sites(source: &str, names: &Names) -> Vec<Site> {
    let tokens = tokens::tokens(source);
    let (mut sites, mut function, mut depth, mut skip_to) = (Vec::new(), None, 0, 0);
    for (at, token) in tokens.iter().enumerate() {
        let next = tokens.get(at + 1).map_or("", |it| it.text);
        match token.text {
            "fn" => function = Some(next.to_owned()),
            "{" => depth += 1,
            "}" if depth == 1 => (depth, function) = (0, None),
            "}" => depth -= 1,
            // The numbers in other attributes only name things, as in `@location(1)`.
            "@" if next != "workgroup_size" => {
                skip_to = Call::at(source, &tokens[at + 1..]).map_or(0, |call| call.range.end);
            }
            _ if token.start < skip_to => {}
            _ => {
                let (kind, edits) = edits(source, &tokens, at, names);
                if !edits.is_empty() {
                    sites.push(Site {
                        kind,
                        start: token.start,
                        function: function.clone(),
                        edits,
                    });
                }
            }
        }
    }
    sites
}

fn edits(source: &str, tokens: &[Token], at: usize, names: &Names) -> (Kind, Vec<Edit>) {
    let (token, before) = (tokens[at], tokens[..at].last());
    let in_place = |texts: Vec<String>| {
        texts.into_iter().map(|text| Edit { range: token.range(), text }).collect()
    };
    match token.kind {
        tokens::Kind::Number => (Kind::Constant, in_place(literal(token.text))),
        tokens::Kind::Symbol => {
            let follows_a_value = before.is_some_and(|it| match it.kind {
                tokens::Kind::Symbol => matches!(it.text, ")" | "]"),
                _ => !matches!(it.text, "return" | "if" | "while" | "switch" | "case"),
            });
            let (kind, texts) = symbol(token.text, follows_a_value);
            (kind, in_place(texts.iter().map(|&it| it.into()).collect()))
        }
        _ if before.is_some_and(|it| matches!(it.text, "." | "const" | "override" | "fn")) => {
            (Kind::Constant, Vec::new())
        }
        tokens::Kind::Word => match Call::at(source, &tokens[at..]) {
            Some(call) => (Kind::Operation, call.edits()),
            None => (Kind::Constant, in_place(named(token.text, names))),
        },
    }
}

fn symbol(text: &str, follows_a_value: bool) -> (Kind, &'static [&'static str]) {
    let comparisons: &[_] = match text {
        "<" => &["<=", ">"],
        "<=" => &["<", ">="],
        ">" => &[">=", "<"],
        ">=" => &[">", "<="],
        "==" => &["!="],
        "!=" => &["=="],
        _ => &[],
    };
    let operations: &[_] = match text {
        "!" | "~" => &[""],
        "-" if !follows_a_value => &[""],
        _ if !follows_a_value => &[],
        "+" => &["-"],
        "-" => &["+"],
        "*" => &["/", "+"],
        "/" => &["*"],
        "%" => &["/"],
        "+=" => &["-=", "="],
        "-=" => &["+=", "="],
        "*=" => &["/=", "="],
        "/=" => &["*=", "="],
        "%=" | "&=" | "|=" | "^=" | "<<=" | ">>=" => &["="],
        "++" => &["--"],
        "--" => &["++"],
        "&&" => &["||"],
        "||" => &["&&"],
        "&" | "^" => &["|"],
        "|" => &["&"],
        "<<" => &[">>"],
        ">>" => &["<<"],
        _ => &[],
    };
    if comparisons.is_empty() {
        (Kind::Operation, operations)
    } else {
        (Kind::Comparison, comparisons)
    }
}

fn literal(text: &str) -> Vec<String> {
    let digits = text.trim_end_matches(['u', 'i']);
    let whole = match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        Some(hexadecimal) => u64::from_str_radix(hexadecimal, 16),
        None => digits.parse(),
    };
    if let Ok(whole) = whole {
        let neighbours = [whole.checked_add(1), whole.checked_sub(1)].into_iter().flatten();
        return neighbours.map(|it| format!("{it}{}", &text[digits.len()..])).collect();
    }
    let digits = text.trim_end_matches(['f', 'h']);
    let values = match digits.parse::<f64>() {
        Ok(0.0) => vec![0.01, 1.0],
        Ok(value) => NUDGES.iter().map(|nudge| value * nudge).chain([0.0]).collect(),
        Err(_) => return scaled(text),
    };
    values.iter().map(|&it| format!("{:?}{}", it as f32, &text[digits.len()..])).collect()
}

fn named(name: &str, names: &Names) -> Vec<String> {
    match (name, names.get(name)) {
        ("true", _) => vec!["false".into()],
        ("false", _) => vec!["true".into()],
        (_, None) => Vec::new(),
        (_, Some((ScalarKind::Bool, _))) => vec![format!("!{name}")],
        (_, Some((ScalarKind::Float | ScalarKind::AbstractFloat, _))) => scaled(name),
        // An override may be zero in one pipeline, and less than that is an error.
        (_, Some((_, true))) => vec![format!("({name} + 1)")],
        (_, Some((_, false))) => vec![format!("({name} + 1)"), format!("({name} - 1)")],
    }
}

fn scaled(value: &str) -> Vec<String> {
    NUDGES.iter().map(|nudge| format!("({value} * {nudge})")).chain(["0.0".into()]).collect()
}

/// A name and its arguments.
struct Call<'a> {
    name: Token<'a>,
    arguments: Vec<&'a str>,
    range: Range<usize>,
}

impl<'a> Call<'a> {
    /// The call that `tokens` begin with, if they do.
    fn at(source: &'a str, tokens: &[Token<'a>]) -> Option<Self> {
        let [name, open @ Token { text: "(", .. }, rest @ ..] = tokens else { return None };
        let (mut arguments, mut start, mut depth) = (Vec::new(), open.range().end, 0);
        for token in rest {
            match (token.text, depth) {
                ("," | ")", 0) => {
                    arguments.extend(
                        Some(source[start..token.start].trim()).filter(|it| !it.is_empty()),
                    );
                    start = token.range().end;
                    if token.text == ")" {
                        return Some(Self { name: *name, arguments, range: name.start..start });
                    }
                }
                ("(", _) => depth += 1,
                (")", _) => depth -= 1,
                _ => {}
            }
        }
        None
    }

    /// A built-in function becomes its neighbour, is left out, or gets its arguments out of order.
    fn edits(&self) -> Vec<Edit> {
        let name = self.name.text;
        let renamed = |name: &str| Edit { range: self.name.range(), text: name.into() };
        let whole = |text: String| Edit { range: self.range.clone(), text };
        let neighbours: &[_] = match name {
            "min" => &["max"],
            "max" => &["min"],
            "floor" => &["ceil", "round"],
            "ceil" | "round" | "trunc" | "fract" => &["floor"],
            "inverseSqrt" => &["sqrt"],
            "dot" => &["distance"],
            "distance" => &["dot"],
            "sin" | "tan" => &["cos"],
            "cos" => &["sin"],
            "exp" => &["exp2"],
            "exp2" => &["exp"],
            "log" => &["log2"],
            "log2" => &["log"],
            "all" => &["any"],
            "any" => &["all"],
            "dpdx" => &["dpdy"],
            "dpdy" => &["dpdx"],
            "dpdxFine" => &["dpdyFine", "dpdxCoarse"],
            "dpdyFine" => &["dpdxFine", "dpdyCoarse"],
            _ => &[],
        };
        match (name, &self.arguments[..]) {
            ("length", [it]) => vec![whole(format!("dot({it}, {it})"))],
            ("clamp", [it, low, high]) => {
                vec![whole(format!("max({it}, {low})")), whole(format!("min({it}, {high})"))]
            }
            ("atan2" | "cross" | "pow" | "reflect" | "step", [a, b]) => {
                vec![whole(format!("{name}({b}, {a})"))]
            }
            ("mix" | "select" | "smoothstep", [a, b, c]) => {
                vec![whole(format!("{name}({b}, {a}, {c})"))]
            }
            ("extractBits", [a, b, c]) => vec![whole(format!("{name}({a}, {c}, {b})"))],
            ("textureSample", all) => {
                vec![whole(format!("textureSampleLevel({}, 0.0)", all.join(", ")))]
            }
            ("abs" | "normalize" | "saturate" | "sign" | "transpose", [it]) => {
                vec![whole(format!("({it})"))]
            }
            ("sqrt", [it]) => vec![renamed("inverseSqrt"), whole(format!("({it})"))],
            _ => neighbours.iter().map(|it| renamed(it)).collect(),
        }
    }
}
