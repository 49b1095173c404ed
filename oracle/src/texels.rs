//! What a texture or a buffer held, with every bit kept.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use twinpass_picture::{Format, Picture, export, files, lossless};
use wgpu::{TextureAspect, TextureFormat};

use crate::Error;

/// How many elements of a buffer make a row.
const BUFFER_WIDTH: usize = 1024;

/// The texels of one mip level of a texture, or the elements of a buffer. Clones share them.
///
/// Array layers, the slices of a 3D texture and the samples of a multisampled one are all called
/// layers here, and lie one below another. Two are equal if their formats, sizes and bits are.
#[derive(Clone)]
pub struct Texels {
    picture: Arc<Picture>,
    layers: u32,
    /// How many texels are real. Any others only fill a buffer's last row.
    count: usize,
    pub(crate) origin: Origin,
    /// The pass that wrote them, and their name there, where those are known.
    pub(crate) label: Option<[String; 2]>,
}

/// What made some texels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The built-in adapter, or the CPU.
    Exact,
    /// The driver of this name.
    Driver(String),
}

impl Texels {
    /// Texels made on the CPU, in reading order with nothing between the rows.
    pub fn from_bytes(format: TextureFormat, size: [u32; 2], bytes: &[u8]) -> Result<Self, Error> {
        let (format, [width, height]) = (plain_format(format)?, size);
        let needed = u128::from(width) * u128::from(height) * format.bytes() as u128;
        if needed == 0 {
            return Err(Error::Usage(format!("a picture of {width}x{height} has no texels")));
        }
        if needed != bytes.len() as u128 {
            let given = bytes.len();
            return Err(Error::Usage(format!(
                "{width}x{height} texels of {format:?} take {needed} bytes, not {given}"
            )));
        }
        let mut words = Vec::new();
        extend_words(&mut words, format, bytes);
        Ok(Self::new(Picture { format, size, words }, Origin::Exact))
    }

    /// The width, and the height of all the layers together.
    pub fn size(&self) -> [u32; 2] {
        self.picture.size
    }

    /// How many layers there are.
    pub fn layers(&self) -> u32 {
        self.layers
    }

    /// One layer alone.
    ///
    /// # Panics
    ///
    /// If there is no such layer.
    #[track_caller]
    pub fn layer(&self, index: u32) -> Self {
        assert!(index < self.layers, "there is no layer {index} among {}", self.layers);
        if self.layers == 1 {
            return self.clone();
        }
        let Picture { format, size: [width, height], ref words } = *self.picture;
        let length = words.len() / self.layers as usize;
        let words = words[index as usize * length..][..length].to_vec();
        let picture = Picture { format, size: [width, height / self.layers], words };
        Self { label: self.label.clone(), ..Self::new(picture, self.origin.clone()) }
    }

    /// Their format. `Depth24Plus` is held as `Depth32Float`, and compressed texels are decoded.
    pub fn format(&self) -> TextureFormat {
        texture_format(self.picture.format)
    }

    /// The channels at this column and row as a shader loads them, red first, and exactly.
    ///
    /// # Panics
    ///
    /// If there is no such texel.
    #[track_caller]
    pub fn values(&self, [x, y]: [u32; 2]) -> Vec<f64> {
        let [width, height] = self.size();
        assert!(x < width && y < height, "({x}, {y}) is outside {width}x{height}");
        self.picture.texel(y as usize * width as usize + x as usize).values().collect()
    }

    /// The bytes, in reading order with nothing between the rows. A buffer's are just its own.
    pub fn bytes(&self) -> Vec<u8> {
        let format = self.picture.format;
        let texels = self.picture.bytes().chunks_exact(4 * format.words()).take(self.count);
        texels.flat_map(|texel| &texel[..format.bytes()]).copied().collect()
    }

    /// Writes an `.exr` file, which holds every value, or a `.png` one. A PNG holds the values of
    /// a format that fits one, and for any other a view of them that is only good to look at.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let (path, picture) = (path.as_ref(), self.picture());
        let wanted = path.extension().unwrap_or_default().to_ascii_lowercase();
        let bytes = match (wanted.to_str(), lossless::encode(picture)) {
            (Some(wanted), (extension, bytes)) if wanted == extension => bytes,
            (Some("exr"), _) => export::exr(picture),
            (Some("png"), _) => lossless::encode(&export::preview(picture, picture)).1,
            _ => return Err(Error::file(path, "its name must end in .png or .exr")),
        };
        Ok(files::write(path, &bytes)?)
    }

    pub(crate) fn new(picture: Picture, origin: Origin) -> Self {
        Self { count: picture.len(), picture: Arc::new(picture), layers: 1, origin, label: None }
    }

    /// The elements of a buffer. Zeros complete the last one, and the last of several rows.
    pub(crate) fn of_buffer(bytes: &[u8], format: Format, origin: Origin) -> Self {
        let count = bytes.len().div_ceil(format.bytes());
        Self { count, ..Self::new(picture_of_buffer(bytes, format), origin) }
    }

    /// Says that the picture is this many layers, one below another.
    pub(crate) fn stacked(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// Says which pass wrote them, and what they are called there.
    pub(crate) fn labelled(self, pass: &str, name: &str) -> Self {
        Self { label: Some([pass.into(), name.into()]), ..self }
    }

    pub(crate) fn picture(&self) -> &Picture {
        &self.picture
    }
}

impl PartialEq for Texels {
    fn eq(&self, other: &Self) -> bool {
        (self.count, &self.picture) == (other.count, &other.picture)
    }
}

impl Eq for Texels {}

impl fmt::Debug for Texels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Picture { format, size: [width, height], .. } = *self.picture;
        write!(f, "Texels({format:?}, {width}x{height}, {})", self.picture.hash())
    }
}

pub(crate) fn picture_of_buffer(bytes: &[u8], format: Format) -> Picture {
    let count = bytes.len().div_ceil(format.bytes()).max(1);
    let (width, height) = (count.min(BUFFER_WIDTH), count.div_ceil(BUFFER_WIDTH));
    let mut words = Vec::with_capacity(width * height * format.words());
    extend_words(&mut words, format, bytes);
    words.resize(width * height * format.words(), 0);
    Picture { format, size: [width as u32, height as u32], words }
}

/// Appends texels as a GPU lays them out. One of fewer than four bytes still takes a word.
pub(crate) fn extend_words(words: &mut Vec<u32>, format: Format, bytes: &[u8]) {
    let word = |bytes: &[u8]| bytes.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte));
    if format.bytes() < 4 {
        words.extend(bytes.chunks(format.bytes()).map(word));
    } else {
        let (whole, rest) = bytes.as_chunks();
        words.extend(whole.iter().map(|&it| u32::from_le_bytes(it)));
        words.extend((!rest.is_empty()).then(|| word(rest)));
    }
}

/// How one aspect of a texture is held once it is read. `All` is the depth of a combined format.
pub(crate) fn format_of(format: TextureFormat, aspect: TextureAspect) -> Option<Format> {
    use TextureFormat::{Astc, Bc6hRgbFloat, Bc6hRgbUfloat, Depth16Unorm, R64Uint};
    Some(match format {
        _ if aspect == TextureAspect::StencilOnly => {
            return format.has_stencil_aspect().then_some(Format::Stencil8);
        }
        Depth16Unorm => Format::Depth16Unorm,
        _ if format.has_depth_aspect() => Format::Depth32Float,
        R64Uint => Format::Rg32Uint,
        Bc6hRgbFloat | Bc6hRgbUfloat | Astc { channel: wgpu::AstcChannel::Hdr, .. } => {
            Format::Rgba16Float
        }
        // Codecs of one or two channels interpolate more finely than a byte holds.
        _ if format.is_compressed() => match format.components() {
            1 => Format::R32Float,
            2 => Format::Rg32Float,
            _ if format.is_srgb() => Format::Rgba8UnormSrgb,
            _ => Format::Rgba8Unorm,
        },
        _ => return plain_format(format).ok(),
    })
}

/// A format whose texels are its bytes.
pub(crate) fn plain_format(format: TextureFormat) -> Result<Format, Error> {
    Format::ALL.iter().copied().find(|&it| texture_format(it) == format).ok_or_else(|| {
        Error::Usage(format!("{format:?} has no plain layout: choose an uncompressed format"))
    })
}

pub(crate) fn texture_format(format: Format) -> TextureFormat {
    macro_rules! same_name {
        ($($name:ident)*) => { match format { $(Format::$name => TextureFormat::$name,)* } };
    }
    same_name!(
        R8Unorm R8Snorm R8Uint R8Sint R16Unorm R16Snorm R16Uint R16Sint R16Float
        R32Uint R32Sint R32Float
        Rg8Unorm Rg8Snorm Rg8Uint Rg8Sint Rg16Unorm Rg16Snorm Rg16Uint Rg16Sint Rg16Float
        Rg32Uint Rg32Sint Rg32Float
        Rgba8Unorm Rgba8UnormSrgb Rgba8Snorm Rgba8Uint Rgba8Sint Bgra8Unorm Bgra8UnormSrgb
        Rgba16Unorm Rgba16Snorm Rgba16Uint Rgba16Sint Rgba16Float Rgba32Uint Rgba32Sint Rgba32Float
        Rgb10a2Unorm Rgb10a2Uint Rg11b10Ufloat Rgb9e5Ufloat Stencil8 Depth16Unorm Depth32Float
    )
}
