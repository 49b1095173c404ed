//! The report as one HTML file, which needs no other file and no network.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use serde_json::{Value, json};
use twinpass_maths::format::{Channel, Encoding};
use twinpass_picture::{FileError, Format, files};
use twinpass_store::Run;

const BODY: &str = include_str!("../page/body.html");
const STYLE: &str = include_str!("../page/page.css");
/// The page's modules, each after those that it imports.
const MODULES: [&str; 16] = [
    include_str!("../page/src/dom.js"),
    include_str!("../page/src/png.js"),
    include_str!("../page/src/picture.js"),
    include_str!("../page/src/comparison.js"),
    include_str!("../page/src/paint.js"),
    include_str!("../page/src/layers.js"),
    include_str!("../page/src/viewport.js"),
    include_str!("../page/src/draw.js"),
    include_str!("../page/src/stage.js"),
    include_str!("../page/src/inspector.js"),
    include_str!("../page/src/viewer.js"),
    include_str!("../page/src/passes.js"),
    include_str!("../page/src/report.js"),
    include_str!("../page/src/list.js"),
    include_str!("../page/src/app.js"),
    include_str!("../page/src/main.js"),
];

/// Replaces the file at `path` with the report of `run`.
pub fn write_html(path: &Path, run: &Run) -> Result<(), FileError> {
    files::stream(path, |file| {
        let mut out = BufWriter::new(file);
        let written = page(&mut out, run, &Value::Null).and_then(|()| out.flush());
        written.map_err(|cause| files::unwritable(path, cause))
    })
}

/// The report of `run`.
///
/// # Panics
/// If the system has no random numbers to give.
pub fn html(run: &Run) -> String {
    let mut bytes = Vec::new();
    page(&mut bytes, run, &Value::Null).expect("a page is made");
    String::from_utf8(bytes).expect("each part is text")
}

/// Writes the page round `run`. With a `session` it may talk to the server that it came from.
pub(crate) fn page(out: &mut dyn Write, run: &Run, session: &Value) -> io::Result<()> {
    // No text that the run holds can know the nonce, so none could run even if it became markup.
    let nonce = secret()?;
    let connect = if session.is_null() { "'none'" } else { "'self'" };
    let policy = format!(
        "default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; img-src data:; \
         connect-src {connect}; base-uri 'none'; form-action 'none'"
    );
    let session = session.to_string().replace('<', "\\u003c");
    let (formats, script) = (formats(), script());
    write!(
        out,
        r#"<!doctype html>
<html lang="en-GB">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width">
<title>Twinpass</title>
<link rel="icon" href="data:,">
<style nonce="{nonce}">
{STYLE}</style>
</head>
<body>
{BODY}<script type="application/json" id="formats">{formats}</script>
<script type="application/json" id="session">{session}</script>
<script type="module" nonce="{nonce}">
{script}</script>
"#
    )?;
    twinpass_store::embed(run, out)?;
    out.write_all(b"</body>\n</html>\n")
}

/// 128 random bits, in hexadecimal.
pub(crate) fn secret() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|cause| io::Error::other(cause.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// The modules as one. They then share a scope, so each `import`, which takes one line, is dropped.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines());
    lines.filter(|line| !line.starts_with("import ")).flat_map(|line| [line, "\n"]).collect()
}

/// Each format's layout, so that the page defines none of its own.
fn formats() -> Value {
    let channel = |&Channel { word, shift, encoding }: &Channel| {
        let kind = match encoding {
            Encoding::Unorm2 | Encoding::Unorm8 | Encoding::Unorm10 | Encoding::Unorm16 => "unorm",
            Encoding::Snorm8 | Encoding::Snorm16 => "snorm",
            Encoding::Srgb8 => "srgb",
            Encoding::SmallFloat(_) | Encoding::Float => "float",
            Encoding::Mantissa9 => "shared",
            Encoding::SmallUint(_) | Encoding::Uint => "uint",
            Encoding::SmallSint(_) | Encoding::Sint => "sint",
        };
        json!({ "word": word, "shift": shift, "bits": encoding.bits(), "kind": kind })
    };
    let format = |format: &Format| {
        let channels: Value = format.channels().iter().map(channel).collect();
        json!({ "name": format!("{format:?}"), "words": format.words(), "channels": channels })
    };
    Format::ALL.iter().map(format).collect()
}
