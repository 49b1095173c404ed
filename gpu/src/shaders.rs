//! The WGSL files: built in, or read from a folder; and each pass's module made from them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::error::Error as _;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use naga::valid::{Capabilities, ValidationFlags, Validator};
use twinpass_frame::passes::Pass;

use crate::{Error, Hook, chains, interface};

/// The most that one file may hold.
const MAX_BYTES: u64 = 1 << 20;

/// naga recurses once for each declaration that refers to another. This holds a full file of them.
const STACK_BYTES: usize = 64 << 20;

/// The file that may stand in for the double-floats.
const NATIVE: &str = "native";

macro_rules! built_in {
    ($($stem:literal)*) => { [$(($stem, include_str!(concat!("../shaders/", $stem, ".wgsl")))),*] };
}

const BUILT_IN: &[(&str, &str)] = &built_in!(
    "atmosphere" "baked" "bokeh" "bones" "brdf" "burns" "cascades" "composite" "confusion"
    "coverage" "cutout" "daylight" "defocus" "deform" "dilate" "direction" "double" "exposure"
    "focus" "forward" "fxaa" "gbuffer" "glare" "grade" "graph" "histogram" "layer" "lighting"
    "lightmap" "lights" "likeness" "material" "meter" "motion" "multisample" "native" "obscurance"
    "opaque" "openness" "pattern" "prepass" "punctual" "pyramid" "reach" "resolve" "scramble"
    "screen" "shading" "shadow" "shrink" "skinning" "sky" "soften" "soil" "spread" "sunlight"
    "surface" "taps" "tent" "terrain" "tonemap" "travel" "velocity" "vicinity" "waves"
);

/// The renderer's WGSL. The default is what was in `gpu/shaders` when it was built.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shaders {
    folder: PathBuf,
    sources: BTreeMap<&'static str, Cow<'static, str>>,
    is_native: bool,
}

impl Default for Shaders {
    fn default() -> Self {
        let sources = BUILT_IN.iter().map(|&(stem, source)| (stem, source.into())).collect();
        Self { folder: "gpu/shaders".into(), sources, is_native: false }
    }
}

impl Shaders {
    /// Reads a copy of `gpu/shaders`.
    ///
    /// # Errors
    /// If a file is missing, is above 1 MiB, or is neither UTF-8 nor marked as UTF-16.
    pub fn read(folder: &Path) -> Result<Self, Error> {
        let mut shaders =
            Self { folder: folder.into(), sources: BTreeMap::new(), is_native: false };
        for &(stem, _) in BUILT_IN {
            let path = shaders.path(stem);
            let source = read_text(&path).map_err(|cause| Error::Unreadable { path, cause })?;
            shaders.sources.insert(stem, source.into());
        }
        Ok(shaders)
    }

    /// The same, but terrain is generated in `f64` and not in double-floats. That needs a device
    /// with `SHADER_F64`. Its vertices are as precise, but no longer the CPU's to the bit.
    #[must_use]
    pub fn with_native_f64(self) -> Self {
        Self { is_native: true, ..self }
    }

    /// Each file's stem and text.
    pub fn files(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.sources.iter().map(|(&stem, source)| (stem, &**source))
    }

    /// The text of the file with this stem, to edit.
    pub fn file_mut(&mut self, stem: &str) -> Option<&mut String> {
        self.sources.get_mut(stem).map(Cow::to_mut)
    }

    /// Where the file with this stem came from.
    pub fn path(&self, stem: &str) -> PathBuf {
        self.folder.join(stem).with_extension("wgsl")
    }

    /// The name and the text of the pass's own file, its libraries and its prelude. Joined by
    /// newlines, they are the text that the spans of its module point into.
    pub fn parts(&self, pass: &Pass) -> Vec<(String, Cow<'_, str>)> {
        let files =
            self.stems(pass).map(|stem| (format!("{stem}.wgsl"), Cow::from(&*self.sources[stem])));
        files.chain([("prelude".into(), interface::prelude(pass).into())]).collect()
    }

    /// The pass's own file, its libraries and its prelude, compiled and put through `hook`.
    ///
    /// # Errors
    /// If they aren't valid WGSL, a statement has over 8,192 operators, or `hook` refuses them.
    pub fn compile(&self, pass: &Pass, hook: &dyn Hook) -> Result<naga::Module, Error> {
        let source = Vec::from_iter(self.parts(pass).into_iter().map(|it| it.1)).join("\n");

        let at = |span: Option<naga::Span>, message: String| {
            let mut offset = span.and_then(|it| it.to_range()).map_or(usize::MAX, |it| it.start);
            for stem in self.stems(pass) {
                let text = &self.sources[stem];
                if offset <= text.len() {
                    let at = naga::Span::new(offset as u32, offset as u32).location(text);
                    let place = format!(
                        "{}:{}:{}",
                        self.path(stem).display(),
                        at.line_number,
                        at.line_position
                    );
                    return Error::Shader { place, message };
                }
                offset -= text.len() + 1;
            }
            Error::Shader { place: self.path(pass.stem).display().to_string(), message }
        };
        if let Some(offset) = chains::overlong(&source) {
            let message = format!(
                "this statement is over the limit of {} operators; split it up",
                chains::LONGEST
            );
            return Err(at(Some(naga::Span::new(offset as u32, offset as u32 + 1)), message));
        }
        let parsed =
            parse(&source).map_err(|cause| at(None, format!("cannot parse it: {cause}")))?;
        let module = parsed.map_err(|error| {
            at(error.labels().next().map(|(span, _)| span), error.message().to_owned())
        })?;
        let mut capabilities = Capabilities::default();
        capabilities.set(Capabilities::FLOAT64, self.is_native);
        let mut validator = Validator::new(ValidationFlags::all(), capabilities);
        validator.validate(&module).map_err(|error| {
            let causes = std::iter::successors(error.source(), |&cause| cause.source());
            let message = causes.fold(error.to_string(), |text, cause| format!("{text}: {cause}"));
            at(error.spans().last().map(|&(span, _)| span), message)
        })?;
        hook.shader(module, &interface::srgb_textures(pass))
            .map_err(|(span, message)| at(Some(span), message))
    }

    /// Whether `pass` needs `SHADER_F64`.
    pub(crate) fn needs_f64(&self, pass: &Pass) -> bool {
        self.stems(pass).any(|stem| stem == NATIVE)
    }

    fn stems(&self, pass: &Pass) -> impl Iterator<Item = &'static str> {
        let stems = [pass.stem].into_iter().chain(pass.libraries.iter().copied());
        stems.map(|stem| if self.is_native && stem == "double" { NATIVE } else { stem })
    }
}

/// Parses on a thread with room for it, if one can be started.
fn parse(source: &str) -> io::Result<Result<naga::Module, naga::front::wgsl::ParseError>> {
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
        let parser = builder.spawn_scoped(scope, || naga::front::wgsl::parse_str(source))?;
        Ok(parser.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Reads text as editors save it: UTF-8 with or without a byte order mark, or UTF-16 with one.
fn read_text(path: &Path) -> io::Result<String> {
    let invalid = |message| io::Error::new(io::ErrorKind::InvalidData, message);
    if !path.metadata()?.is_file() {
        return Err(invalid("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    if std::fs::File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(invalid("it is larger than the limit of 1 MiB"));
    }
    let wide = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16(&rest.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>()).ok()
    };
    let text = match &bytes[..] {
        [0xff, 0xfe, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => wide(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8(rest.to_vec()).ok(),
    };
    text.ok_or_else(|| invalid("it is not UTF-8 text"))
}

#[cfg(test)]
mod tests {
    use twinpass_frame::passes::PASSES;

    use super::*;
    use crate::Shipped;

    #[test]
    fn every_pass_compiles_and_every_file_is_used() {
        let both = [Shaders::default(), Shaders::default().with_native_f64()];
        let all = || PASSES.iter().flat_map(|pass| both.iter().map(move |it| (it, pass)));
        let errors = all().filter_map(|(shaders, pass)| shaders.compile(pass, &Shipped).err());
        assert_eq!(errors.map(|error| error.to_string()).collect::<Vec<_>>(), [""; 0]);
        for (stem, _) in both[0].files() {
            assert!(
                all().any(|(shaders, pass)| shaders.stems(pass).any(|it| it == stem)),
                "{stem}"
            );
        }
    }
}
