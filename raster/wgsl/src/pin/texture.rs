//! Textures: samplers become uniforms, cubes become arrays, and the shader filters and decodes what
//! it loads.

use naga::{
    AddressSpace, BinaryOperator, DerivativeAxis, Expression, Handle, ImageClass, ImageDimension,
    Literal, MathFunction, ResourceBinding, SampleLevel, Scalar, ScalarKind, Type, TypeInner,
    VectorSize,
};
use twinpass_maths::sampling;

use super::body::{Body, Node};
use super::error::{Construct, PinError};
use super::function::{Rewriter, Source};
use super::image::{self, FACES, Image, Layer};
use super::library::{Library, Routine, Typed};
use super::lookup::{self, Lookup};
use super::symbolic::{Float, Mask, Word, component, floats};
use crate::filtering::BIAS_RANGE;
use crate::lowering::{Operation, Part};

/// The textures whose format changes what the shader must do.
pub(super) struct Formats<'a> {
    pub srgb: &'a [ResourceBinding],
    pub depth16: &'a [ResourceBinding],
}

/// Turns each sampler into a uniform, and each cube into an array, at the same binding.
pub(super) fn replace_bindings(library: &mut Library) -> Result<(), PinError> {
    let mut globals = std::mem::take(&mut library.module.global_variables);
    for (_, global, &span) in globals.iter_mut_span() {
        match library.module.types[global.ty].inner {
            TypeInner::Sampler { .. } => global.space = AddressSpace::Uniform,
            TypeInner::Image { class: ImageClass::External, .. } => {
                return Err(Construct::ExternalTexture.at(span));
            }
            TypeInner::BindingArray { .. } if global.space == AddressSpace::Handle => {
                return Err(Construct::BindingArray.at(span));
            }
            _ => {}
        }
        global.ty = pinned_type(library, global.ty);
    }
    library.module.global_variables = globals;
    Ok(())
}

/// Retypes samplers and cubes, and adds a flag for each texture that [needs one](has_flag), so that
/// one function serves every format. Returns the flags, by argument.
pub(super) fn declare_arguments(library: &mut Library, body: &mut Body) -> Vec<Option<Node>> {
    let (flag, count) = (library.scalar(Scalar::BOOL), body.function.arguments.len());
    let declare = |index: usize| {
        let ty = pinned_type(library, body.function.arguments[index].ty);
        body.function.arguments[index].ty = ty;
        has_flag(library, &library.module.types[ty].inner).then(|| body.argument(flag, None))
    };
    (0..count).map(declare).collect()
}

impl Rewriter<'_> {
    /// A `bool` that says if a colour texture is sRGB-encoded, or if a depth texture is
    /// `Depth16Unorm`. `None` where neither can matter.
    pub fn format_flag(&mut self, image: Source) -> Option<Node> {
        let inner = self.inner(image);
        match self.source.expressions[image] {
            Expression::FunctionArgument(index) => self.format_flags[index as usize],
            Expression::GlobalVariable(global) if has_flag(self.library, inner) => {
                let Formats { srgb, depth16 } = *self.formats;
                let listed = if is_colour_texture(inner) { srgb } else { depth16 };
                let flag = listed.contains(&self.library.module.global_variables[global].binding?);
                Some(self.body.append(Expression::Literal(Literal::Bool(flag))))
            }
            _ => None,
        }
    }

    /// Decodes a `texel` that was loaded from `image`.
    pub fn decode(&mut self, image: Source, texel: Typed) -> Result<Node, PinError> {
        let flag = is_colour_texture(self.inner(image)).then(|| self.format_flag(image));
        let Some(node) = flag.flatten() else { return Ok(texel.node) };
        if self.body.function.expressions[node] == Expression::Literal(Literal::Bool(false)) {
            return Ok(texel.node);
        }
        let srgb = Typed { node, ty: self.library.scalar(Scalar::BOOL) };
        Ok(self.call(Routine::Texture(Step::Decode), &[texel, srgb], texel.ty)?.node)
    }

    /// The length of the array `image`, given how many `layers` it has once pinned.
    pub fn array_length(&mut self, image: Source, layers: Node) -> Node {
        if self.dimension(image) != ImageDimension::Cube {
            return layers;
        }
        let faces = self.body.word(FACES);
        self.body.binary(BinaryOperator::Divide, layers, faces)
    }

    /// Pins one of the `textureSample` and `textureGather` families.
    pub fn sample(&mut self, handle: Source) -> Result<Node, PinError> {
        let Expression::ImageSample {
            image,
            sampler,
            gather,
            coordinate,
            array_index,
            offset,
            level,
            depth_ref,
            clamp_to_edge,
        } = self.source.expressions[handle]
        else {
            unreachable!("only samples come here")
        };
        let dimension = self.dimension(image);
        let is_plain = dimension == ImageDimension::D2
            && (gather, offset, depth_ref, clamp_to_edge) == (None, None, None, false);
        let has_lod = is_plain || !self.is_first(level);
        let lookup = Lookup {
            dimension,
            has_lod,
            has_index: array_index.is_some(),
            has_offset: offset.is_some(),
            has_reference: depth_ref.is_some(),
            gather: gather.map(|channel| channel as usize),
            clamp_to_edge,
        };

        let unset = Expression::Literal(Literal::Bool(false));
        let flag = self.format_flag(image).unwrap_or_else(|| self.body.append(unset));
        let flag = Typed { node: flag, ty: self.library.scalar(Scalar::BOOL) };
        let sampler = Typed { node: self.operand(sampler)?, ty: sampler_state(self.library) };
        let (mut image, at) = (self.argument(image)?, self.argument(coordinate)?);
        image.ty = pinned_type(self.library, image.ty);
        let mut arguments = vec![image, flag, sampler, at];
        if has_lod {
            arguments.push(self.level(level, dimension, [image, at])?);
        }
        for optional in [array_index, offset, depth_ref].into_iter().flatten() {
            arguments.push(self.argument(optional)?);
        }
        let step = if is_plain { Step::Sample } else { Step::Lookup(lookup) };
        let result = self.ty(handle);
        Ok(self.call(Routine::Texture(step), &arguments, result)?.node)
    }

    /// As the shader declared it.
    fn dimension(&self, image: Source) -> ImageDimension {
        let &TypeInner::Image { dim, .. } = self.inner(image) else {
            unreachable!("the module was validated")
        };
        dim
    }

    fn level(
        &mut self,
        level: SampleLevel,
        dimension: ImageDimension,
        [image, uv]: [Typed; 2],
    ) -> Result<Typed, PinError> {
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
        let lod = match dimension {
            ImageDimension::D2 => {
                self.call(Routine::Texture(Step::LevelOfDetail), &[image, dx, dy], float)?
            }
            _ => self.call(
                Routine::Texture(Step::Footprint(dimension)),
                &[image, uv, dx, dy],
                float,
            )?,
        };
        let SampleLevel::Bias(bias) = level else { return Ok(lod) };
        let (bias, [low, high]) = (self.argument(bias)?, BIAS_RANGE.map(|end| self.float(end)));
        let bias = self.apply(Operation::Math(MathFunction::Clamp), &[bias, low, high])?;
        self.apply(Operation::Binary(BinaryOperator::Add), &[lod, bias])
    }

    fn is_first(&self, level: SampleLevel) -> bool {
        match level {
            SampleLevel::Exact(level) => matches!(
                self.source.expressions[level],
                Expression::Literal(Literal::F32(0.0) | Literal::I32(0) | Literal::U32(0))
            ),
            _ => level == SampleLevel::Zero,
        }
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
    /// Of a 2D texture and the two derivatives of its coordinates.
    LevelOfDetail,
    /// Likewise for another shape, with the coordinates themselves before their derivatives.
    Footprint(ImageDimension),
    /// Of a 2D texture, an sRGB flag, a sampler, coordinates, a level and, for an array, a layer.
    Sample,
    /// Any other sample.
    Lookup(Lookup),
}

impl Step {
    /// The components of the result. Only within a trace.
    pub fn trace(self, library: &mut Library, arguments: &[Typed]) -> Option<Vec<Part<Float>>> {
        let colour = match (self, arguments) {
            (Self::Decode, &[texel, srgb]) => {
                image::decode(floats(texel.node).into(), Mask(srgb.node))
            }
            (Self::LevelOfDetail, &[image, dx, dy]) => {
                let layer = Layer { image: Image::new(library, image, None), index: None };
                let (dx, dy) = (floats(dx.node).into(), floats(dy.node).into());
                return Some(vec![Part::Float(sampling::level_of_detail(&layer, dx, dy))]);
            }
            (Self::Footprint(dimension), _) => {
                let lod = lookup::level_of_detail(library, dimension, arguments.try_into().ok()?);
                return Some(vec![Part::Float(lod)]);
            }
            (Self::Sample, &[image, srgb, sampler, uv, lod, ref index @ ..]) => {
                let image = Image::new(library, image, Some(Mask(srgb.node)));
                let clamp = |&index| image::element(library, index, image.layers()).signed();
                let layer = Layer { image, index: index.first().map(clamp) };
                let (sampler, uv) = (Word(component(sampler.node, 0)), floats(uv.node).into());
                sampling::sample(&layer, sampler, uv, Float::hide(lod.node))
            }
            (Self::Lookup(lookup), _) => return lookup.trace(library, arguments),
            _ => return None,
        };
        Some(colour.to_array().map(Part::Float).to_vec())
    }
}

/// What a variable or an argument of this type becomes. No shader can load from a cube.
fn pinned_type(library: &mut Library, ty: Handle<Type>) -> Handle<Type> {
    match library.module.types[ty].inner {
        TypeInner::Sampler { .. } => sampler_state(library),
        TypeInner::Image { dim: ImageDimension::Cube, class, .. } => {
            library.ty(TypeInner::Image { dim: ImageDimension::D2, arrayed: true, class })
        }
        _ => ty,
    }
}

/// Whether this is a texture whose format can matter. That of a depth does only to a comparison.
fn has_flag(library: &Library, inner: &TypeInner) -> bool {
    let compares = |(_, ty): (_, &Type)| ty.inner == TypeInner::Sampler { comparison: true };
    match inner {
        TypeInner::Image { class: ImageClass::Depth { .. }, .. } => {
            library.module.types.iter().any(compares)
        }
        _ => is_colour_texture(inner),
    }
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
