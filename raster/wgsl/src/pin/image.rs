//! A texture as a routine sees it: its extent, and its decoded texels. Only within a trace.

use naga::{
    BinaryOperator, Expression, Handle, ImageClass, ImageDimension, ImageQuery, Scalar, ScalarKind,
    Type, TypeInner, VectorSize,
};
use twinpass_maths::lanes::{Real, Word as _};
use twinpass_maths::sampling::{self, Texels};
use twinpass_maths::vector::{Vec2, Vec4, vec2};

use super::body::Node;
use super::library::{Library, Typed};
use super::symbolic::{Float, Mask, Word, append, component, floats};

/// How many layers a cube takes.
pub(super) const FACES: u32 = 6;

/// A texture that can be loaded from, as a cube can't.
#[derive(Clone, Copy)]
pub(super) struct Image {
    node: Node,
    dimension: ImageDimension,
    class: ImageClass,
    /// Whether to decode its texels, if it is a colour texture.
    srgb: Option<Mask>,
    coordinate_type: Handle<Type>,
}

/// One layer of a 2D texture.
pub(super) struct Layer {
    pub image: Image,
    /// As an `i32`, in an array.
    pub index: Option<Node>,
}

impl Image {
    pub fn new(library: &mut Library, image: Typed, srgb: Option<Mask>) -> Self {
        let TypeInner::Image { dim, class, .. } = library.module.types[image.ty].inner else {
            unreachable!("only textures are sampled")
        };
        let size = if dim == ImageDimension::D3 { VectorSize::Tri } else { VectorSize::Bi };
        let coordinate_type = library.vector(size, Scalar::I32);
        Self { node: image.node, dimension: dim, class, srgb, coordinate_type }
    }

    pub fn is_integer(&self) -> bool {
        matches!(self.class, ImageClass::Sampled { kind: ScalarKind::Sint | ScalarKind::Uint, .. })
    }

    /// The width, height and depth of the first level, with 1 for those that it lacks.
    pub fn extent(&self) -> [Word; 3] {
        let size = self.query(ImageQuery::Size { level: None });
        [0, 1, 2].map(|axis| match (self.dimension, axis) {
            (ImageDimension::D1, 0) => size,
            (ImageDimension::D2, ..2) | (ImageDimension::D3, _) => Word(component(size.0, axis)),
            _ => Word::splat(1),
        })
    }

    pub fn levels(&self) -> Word {
        self.query(ImageQuery::NumLevels)
    }

    pub fn layers(&self) -> Word {
        self.query(ImageQuery::NumLayers)
    }

    /// How many cubes its layers make up.
    pub fn cubes(&self) -> Word {
        let (left, right) = (self.layers().0, Word::splat(FACES).0);
        Word(append(Expression::Binary { op: BinaryOperator::Divide, left, right }))
    }

    /// A depth comes in every channel, and integers as their bits. `layer` is an `i32`, and
    /// coordinates that the texture lacks are ignored.
    pub fn load(&self, at: &[Word], layer: Option<Node>, level: Word) -> Vec4<Float> {
        let compose = |at: &[Word]| {
            let components = at.iter().map(|axis| axis.signed()).collect();
            append(Expression::Compose { ty: self.coordinate_type, components })
        };
        let texel = append(Expression::ImageLoad {
            image: self.node,
            coordinate: match self.dimension {
                ImageDimension::D1 => at[0].signed(),
                ImageDimension::D3 => compose(at),
                _ => compose(&at[..2]),
            },
            array_index: layer,
            sample: None,
            level: Some(level.signed()),
        });
        match (self.class, self.srgb) {
            (ImageClass::Depth { .. }, _) => Vec4::all(Float::hide(texel)),
            (_, Some(srgb)) if !self.is_integer() => decode(floats(texel).into(), srgb),
            _ => floats(texel).into(),
        }
    }

    fn query(&self, query: ImageQuery) -> Word {
        Word(append(Expression::ImageQuery { image: self.node, query }))
    }
}

impl Texels<Float> for Layer {
    fn size(&self) -> Vec2<Word> {
        let size = self.image.query(ImageQuery::Size { level: None }).0;
        vec2(Word(component(size, 0)), Word(component(size, 1)))
    }

    fn levels(&self) -> Word {
        self.image.levels()
    }

    fn load(&self, x: Word, y: Word, level: Word) -> Vec4<Float> {
        self.image.load(&[x, y], self.index, level)
    }
}

/// The nearest to `index` of an array's `length` elements.
pub(super) fn element(library: &Library, index: Typed, length: Word) -> Word {
    let last = length - 1;
    let signed = library.module.types[index.ty].inner.scalar_kind() == Some(ScalarKind::Sint);
    let (index, first) = (Word::from_any(index.node), Word::splat(0));
    // With its top bit set, an index is below the first element or far past the last.
    Word::select(index.lt(first), if signed { first } else { last }, index.min(last))
}

/// `srgb` is a constant once the driver has inlined, so a linear texture pays nothing.
pub(super) fn decode(texel: Vec4<Float>, srgb: Mask) -> Vec4<Float> {
    let channel = |encoded| Float::select(srgb, sampling::srgb_to_linear(encoded), encoded);
    texel.xyz().map(channel).extend(texel.w)
}
