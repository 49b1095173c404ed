//! The texture functions.

use naga::{Expression, ImageClass, ImageQuery, SampleLevel, StorageAccess, TypeInner};

use super::{Result, Source, Term, Translator};
use crate::exec::graph::{Access, Action, Level, Op, Sampling, Value};
use crate::exec::{Feature, Kind};

/// The array layer, the mip level and the sample, where a call gives them.
type Subresource = [Option<Source>; 3];

impl Translator<'_> {
    pub(super) fn sample(&mut self, source: Source) -> Result<Vec<Value>> {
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
        } = self.frame.expressions[source]
        else {
            return self.unsupported(Feature::Operation);
        };
        let (level, amount, gradients) = match level {
            SampleLevel::Auto => (Level::Implicit, None, [None; 2]),
            SampleLevel::Zero => (Level::Zero, None, [None; 2]),
            SampleLevel::Exact(level) => (Level::Exact, Some(level), [None; 2]),
            SampleLevel::Bias(bias) => (Level::Bias, Some(bias), [None; 2]),
            SampleLevel::Gradient { x, y } => (Level::Gradient, None, [Some(x), Some(y)]),
        };
        let offset = self.padded::<3>(offset)?.map(|texels| self.graph.as_constant(texels));
        let sampling = Sampling {
            texture: self.handle(image)?,
            sampler: self.handle(sampler)?,
            level,
            offset: offset.map(|texels| texels.expect("it was validated").cast_signed()),
            compares: depth_ref.is_some(),
            gather: gather.map(|channel| channel as usize),
            clamp_to_edge,
        };

        let ([mut layer], [mut lod]) = (self.padded(array_index)?, self.padded(amount)?);
        if self.kind_of(array_index)? == Some(Kind::Uint) {
            let largest = self.graph.constant(i32::MAX as u32);
            layer = self.graph.op(Op::UMin, &[layer, largest]);
        }
        // A depth texture's level is an integer.
        match self.kind_of(amount)? {
            Some(Kind::Sint) => lod = self.graph.op(Op::FromI32, &[lod]),
            Some(Kind::Uint) => lod = self.graph.op(Op::FromU32, &[lod]),
            _ => {}
        }
        let mut operands = vec![self.reading()];
        operands.extend(self.padded::<3>(Some(coordinate))?);
        operands.extend([layer, self.padded::<1>(depth_ref)?[0], lod]);
        for gradient in gradients {
            operands.extend(self.padded::<3>(gradient)?);
        }
        let channels = self.size(self.inner(source))? as usize;
        Ok(self.graph.perform(Action::Sample(sampling), &operands, channels))
    }

    pub(super) fn load_texel(
        &mut self,
        image: Source,
        coordinate: Source,
        subresource: Subresource,
        result: &TypeInner,
    ) -> Result<Vec<Value>> {
        let access = match self.inner(image) {
            TypeInner::Image { class: ImageClass::Storage { access, .. }, .. }
                if access.contains(StorageAccess::STORE) =>
            {
                Access::ReadWrite
            }
            _ => Access::Read,
        };
        let mut operands = vec![self.reading()];
        operands.extend(self.texel(image, coordinate, subresource)?);
        let is_flat = operands[3..] == [Value::ZERO; 4];
        let (action, channels) =
            (Action::LoadTexel(self.handle(image)?, access, is_flat), self.size(result)?);
        Ok(self.graph.perform(action, &operands, channels as usize))
    }

    pub(super) fn store_texel(
        &mut self,
        image: Source,
        coordinate: Source,
        layer: Option<Source>,
        value: Source,
    ) -> Result {
        let mut operands = vec![self.effective()];
        operands.extend(self.texel(image, coordinate, [layer, None, None])?);
        let kind = self.kind(self.inner(value))?;
        operands.extend(self.padded::<4>(Some(value))?.map(|channel| self.encode(channel, kind)));
        let action = Action::StoreTexel(self.handle(image)?);
        self.graph.perform(action, &operands, 0);
        Ok(())
    }

    pub(super) fn query(
        &mut self,
        image: Source,
        query: ImageQuery,
        result: &TypeInner,
    ) -> Result<Vec<Value>> {
        let level = if let ImageQuery::Size { level } = query { level } else { None };
        let [size @ .., layers, levels, samples] = self.bounds(image, level)?;
        Ok(match query {
            ImageQuery::Size { .. } => size[..self.size(result)? as usize].to_vec(),
            ImageQuery::NumLevels => vec![levels],
            ImageQuery::NumLayers => vec![layers],
            ImageQuery::NumSamples => vec![samples],
        })
    }

    /// The six integers of a [`Texel`](crate::exec::Texel).
    fn texel(
        &mut self,
        image: Source,
        coordinate: Source,
        rest: Subresource,
    ) -> Result<[Value; 6]> {
        let [x, y, z] = self.padded(Some(coordinate))?;
        let [layer, level, sample] = rest.map(|source| self.padded::<1>(source));
        let texel = [x, y, z, layer?[0], level?[0], sample?[0]];
        if self.checks.bounds {
            let axes = self.size(self.inner(coordinate))? as usize;
            let sources = (0..3).map(|axis| (axis < axes).then_some(coordinate)).chain(rest);
            let checks = sources.zip(texel).zip(self.bounds(image, rest[1])?);
            // A bad level is the cause of whatever else is out of range, so it is tried first.
            for ((source, index), length) in checks.collect::<Vec<_>>().into_iter().rev() {
                if let Some(kind) = self.kind_of(source)? {
                    self.check_index(index, kind, length);
                }
            }
        }
        Ok(texel)
    }

    /// What each integer of a texel must be below. A level past the last is one texel in size.
    fn bounds(&mut self, image: Source, level: Option<Source>) -> Result<[Value; 6]> {
        let (binding, [level]) = (self.handle(image)?, self.padded(level)?);
        let graph = &mut self.graph;
        let extent = graph.query(Action::Extent(binding), 6);
        let [one, last] = [1, 31].map(|constant| graph.constant(constant));
        let level = graph.op(Op::UMin, &[level, last]);
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let halved = graph.op(Op::UShr, &[extent[axis], level]);
            graph.op(Op::UMax, &[halved, one])
        });
        let (levels, layers, samples) = (extent[3], extent[4], extent[5]);
        Ok([x, y, z, layers, levels, samples])
    }

    fn handle(&mut self, source: Source) -> Result<usize> {
        match self.term(source)? {
            Term::Handle(binding) => Ok(binding),
            _ => self.unsupported(Feature::BindingArray),
        }
    }

    fn kind_of(&self, source: Option<Source>) -> Result<Option<Kind>> {
        source.map(|source| self.kind(self.inner(source))).transpose()
    }

    /// The components of `source`, then zeros.
    fn padded<const N: usize>(&mut self, source: Option<Source>) -> Result<[Value; N]> {
        let given = source.map_or(Ok(Vec::new()), |source| self.data(source))?;
        Ok(std::array::from_fn(|index| given.get(index).copied().unwrap_or(Value::ZERO)))
    }
}
