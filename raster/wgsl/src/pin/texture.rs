//! Textures: samplers become uniforms, and the shader filters and decodes what it loads.

use naga::{
    AddressSpace, BinaryOperator, DerivativeAxis, Expression, Handle, ImageClass, ImageDimension,
    ImageQuery, Literal, MathFunction, SampleLevel, Scalar, ScalarKind, Type, TypeInner,
    VectorSize,
};
use twinpass_maths::lanes::{Real, Word as _};
use twinpass_maths::sampling::{self, Texels};
use twinpass_maths::vector::{Vec2, Vec4, vec2};

use super::body::{Body, Node};
use super::error::{Construct, PinError};
use super::function::{Rewriter, Source};
use super::library::{Library, Routine, Typed};
use super::symbolic::{Float, Mask, Word, append};
use crate::lowering::{Operation, Part};

/// The range to which WGSL clamps the bias of `textureSampleBias`.
const BIAS_RANGE: [f32; 2] = [-16.0, 15.99];

/// Turns each sampler into a uniform at the same binding.
pub(super) fn replace_samplers(library: &mut Library) -> Result<(), PinError> {
    let state = sampler_state(library);
    let module = &mut library.module;
    for (_, global, &span) in module.global_variables.iter_mut_span() {
        match module.types[global.ty].inner {
            TypeInner::Sampler { .. } => (global.space, global.ty) = (AddressSpace::Uniform, state),
            TypeInner::Image { class: ImageClass::External, .. } => {
                return Err(Construct::ExternalTexture.at(span));
            }
            TypeInner::BindingArray { .. } if global.space == AddressSpace::Handle => {
                return Err(Construct::BindingArray.at(span));
            }
            _ => {}
        }
    }
    Ok(())
}

/// Retypes sampler arguments, and adds a flag for each colour texture, so that one function serves
/// sRGB and linear textures alike. Returns the flags, by argument.
pub(super) fn declare_arguments(library: &mut Library, body: &mut Body) -> Vec<Option<Node>> {
    let (state, flag) = (sampler_state(library), library.scalar(Scalar::BOOL));
    let count = body.function.arguments.len();
    let declare = |index: usize| {
        let argument = &mut body.function.arguments[index];
        let inner = &library.module.types[argument.ty].inner;
        if let TypeInner::Sampler { .. } = inner {
            argument.ty = state;
        }
        is_colour_texture(inner).then(|| body.argument(flag, None))
    };
    (0..count).map(declare).collect()
}

impl Rewriter<'_> {
    /// A `bool` that says if `image` is sRGB-encoded. `None` unless it is a colour texture.
    pub fn srgb_flag(&mut self, image: Source) -> Option<Node> {
        match self.source.expressions[image] {
            Expression::FunctionArgument(index) => self.srgb_flags[index as usize],
            Expression::GlobalVariable(global) if is_colour_texture(self.inner(image)) => {
                let binding = self.library.module.global_variables[global].binding?;
                let srgb = self.options.srgb_textures.contains(&binding);
                Some(self.body.append(Expression::Literal(Literal::Bool(srgb))))
            }
            _ => None,
        }
    }

    /// Decodes a `texel` that was loaded from `image`.
    pub fn decode(&mut self, image: Source, texel: Typed) -> Result<Node, PinError> {
        let Some(node) = self.srgb_flag(image) else { return Ok(texel.node) };
        if self.body.function.expressions[node] == Expression::Literal(Literal::Bool(false)) {
            return Ok(texel.node);
        }
        let srgb = Typed { node, ty: self.library.scalar(Scalar::BOOL) };
        Ok(self.call(Routine::Texture(Step::Decode), &[texel, srgb], texel.ty)?.node)
    }

    /// Pins one of the `textureSample` family.
    pub fn sample(&mut self, handle: Source) -> Result<Node, PinError> {
        let expression = &self.source.expressions[handle];
        let &Expression::ImageSample { image, sampler, coordinate, array_index, level, .. } =
            expression
        else {
            unreachable!("only samples come here")
        };
        if let Some(construct) = unsupported(expression, self.inner(image)) {
            return Err(construct.at(self.body.span));
        }
        let linear = Expression::Literal(Literal::Bool(false));
        let srgb = self.srgb_flag(image).unwrap_or_else(|| self.body.append(linear));
        let srgb = Typed { node: srgb, ty: self.library.scalar(Scalar::BOOL) };
        let sampler = Typed { node: self.operand(sampler)?, ty: sampler_state(self.library) };
        let (image, uv) = (self.argument(image)?, self.argument(coordinate)?);
        let mut arguments = vec![image, srgb, sampler, uv, self.level(level, image, uv)?];
        arguments.extend(array_index.map(|layer| self.argument(layer)).transpose()?);
        let result = self.ty(handle);
        Ok(self.call(Routine::Texture(Step::Sample), &arguments, result)?.node)
    }

    fn level(&mut self, level: SampleLevel, image: Typed, uv: Typed) -> Result<Typed, PinError> {
        let float = self.library.scalar(Scalar::F32);
        let [dx, dy] = match level {
            SampleLevel::Zero => return Ok(self.float(0.0)),
            SampleLevel::Exact(level) => {
                // A depth texture's level is an integer.
                let from = self.inner(level).scalar_kind().unwrap_or(ScalarKind::Float);
                let convert = Operation::Convert { from, to: ScalarKind::Float };
                let level = self.argument(level)?;
                return self.call(Routine::Arithmetic(convert), &[level], float);
            }
            SampleLevel::Gradient { x, y } => [self.argument(x)?, self.argument(y)?],
            SampleLevel::Auto | SampleLevel::Bias(_) => {
                [self.derivative(DerivativeAxis::X, uv)?, self.derivative(DerivativeAxis::Y, uv)?]
            }
        };
        let lod = self.call(Routine::Texture(Step::LevelOfDetail), &[image, dx, dy], float)?;
        let SampleLevel::Bias(bias) = level else { return Ok(lod) };
        let (bias, [low, high]) = (self.argument(bias)?, BIAS_RANGE.map(|end| self.float(end)));
        let bias = self.apply(Operation::Math(MathFunction::Clamp), &[bias, low, high])?;
        self.apply(Operation::Binary(BinaryOperator::Add), &[lod, bias])
    }

    fn float(&mut self, value: f32) -> Typed {
        let node = self.body.append(Expression::Literal(Literal::F32(value)));
        Typed { node, ty: self.library.scalar(Scalar::F32) }
    }
}

/// A routine that works on a texture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Step {
    /// Of a texel and an sRGB flag.
    Decode,
    /// Of a texture and the two derivatives of its coordinates.
    LevelOfDetail,
    /// Of a texture, an sRGB flag, a sampler, coordinates, a level and, for an array, a layer.
    Sample,
}

impl Step {
    /// The components of the result. Only within a trace.
    pub fn trace(self, library: &mut Library, arguments: &[Typed]) -> Option<Vec<Part<Float>>> {
        let colour = match (self, arguments) {
            (Self::Decode, &[texel, srgb]) => decode(floats(texel.node).into(), Mask(srgb.node)),
            (Self::LevelOfDetail, &[image, dx, dy]) => {
                let texture = Texture::new(library, image, None, None);
                let (dx, dy) = (floats(dx.node).into(), floats(dy.node).into());
                return Some(vec![Part::Float(sampling::level_of_detail(&texture, dx, dy))]);
            }
            (Self::Sample, &[image, srgb, sampler, uv, lod, ref layer @ ..]) => {
                let texture = Texture::new(library, image, Some(Mask(srgb.node)), layer.first());
                let (sampler, uv) = (Word(component(sampler.node, 0)), floats(uv.node).into());
                sampling::sample(&texture, sampler, uv, Float::hide(lod.node))
            }
            _ => return None,
        };
        Some(colour.to_array().map(Part::Float).to_vec())
    }
}

/// One layer of a texture in the shader.
struct Texture {
    image: Node,
    is_depth: bool,
    srgb: Option<Mask>,
    layer: Option<Node>,
    coordinate_type: Handle<Type>,
}

impl Texture {
    fn new(library: &mut Library, image: Typed, srgb: Option<Mask>, layer: Option<&Typed>) -> Self {
        let types = &library.module.types;
        let is_depth = !is_colour_texture(&types[image.ty].inner);
        let layer = layer.map(|layer| {
            let last = Word(query(image.node, ImageQuery::NumLayers)) - 1;
            let (index, first) = (Word::from_any(layer.node), Word::splat(0));
            // With its top bit set, an index is below the first layer or far past the last.
            let signed = types[layer.ty].inner.scalar_kind() == Some(ScalarKind::Sint);
            Word::select(index.lt(first), if signed { first } else { last }, index.min(last))
                .signed()
        });
        let coordinate_type = library.vector(VectorSize::Bi, Scalar::I32);
        Self { image: image.node, is_depth, srgb, layer, coordinate_type }
    }
}

impl Texels<Float> for Texture {
    fn size(&self) -> Vec2<Word> {
        let size = query(self.image, ImageQuery::Size { level: None });
        vec2(Word(component(size, 0)), Word(component(size, 1)))
    }

    fn levels(&self) -> Word {
        Word(query(self.image, ImageQuery::NumLevels))
    }

    fn load(&self, x: Word, y: Word, level: Word) -> Vec4<Float> {
        let components = vec![x.signed(), y.signed()];
        let texel = append(Expression::ImageLoad {
            image: self.image,
            coordinate: append(Expression::Compose { ty: self.coordinate_type, components }),
            array_index: self.layer,
            sample: None,
            level: Some(level.signed()),
        });
        if self.is_depth {
            return Vec4::all(Float::hide(texel));
        }
        let texel = floats(texel).into();
        self.srgb.map_or(texel, |srgb| decode(texel, srgb))
    }
}

/// `srgb` is a constant once the driver has inlined, so a linear texture pays nothing.
fn decode(texel: Vec4<Float>, srgb: Mask) -> Vec4<Float> {
    let channel = |encoded| Float::select(srgb, sampling::srgb_to_linear(encoded), encoded);
    texel.xyz().map(channel).extend(texel.w)
}

fn unsupported(sample: &Expression, image: &TypeInner) -> Option<Construct> {
    Some(match (sample, image) {
        (Expression::ImageSample { gather: Some(_), .. }, _) => Construct::Gather,
        (Expression::ImageSample { depth_ref: Some(_), .. }, _) => Construct::Compare,
        (Expression::ImageSample { offset: Some(_), .. }, _) => Construct::Offset,
        (Expression::ImageSample { clamp_to_edge: true, .. }, _) => Construct::BaseClampToEdge,
        (_, &TypeInner::Image { dim, .. }) if dim != ImageDimension::D2 => {
            Construct::Dimension(dim)
        }
        _ => return None,
    })
}

fn is_colour_texture(inner: &TypeInner) -> bool {
    matches!(
        inner,
        TypeInner::Image { class: ImageClass::Sampled { kind: ScalarKind::Float, .. }, .. }
    )
}

fn sampler_state(library: &mut Library) -> Handle<Type> {
    library.vector(VectorSize::Quad, Scalar::U32)
}

fn query(image: Node, query: ImageQuery) -> Node {
    append(Expression::ImageQuery { image, query })
}

fn component(base: Node, index: usize) -> Node {
    append(Expression::AccessIndex { base, index: index as u32 })
}

fn floats<const N: usize>(vector: Node) -> [Float; N] {
    std::array::from_fn(|index| Float::hide(component(vector, index)))
}
