//! Where the scalars of a type lie, in words.

use naga::{ArraySize, Scalar, TypeInner, VectorSize};

use super::{Result, Translator};
use crate::exec::{Feature, Kind};

/// The most scalars that can be loaded, stored or passed at once.
const LARGEST_VALUE: u32 = 1 << 14;
/// The most that any type of the shader's own memory can have.
const LARGEST_TYPE: u32 = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// One scalar after another, where only the shader can see them.
    Packed,
    /// WGSL's layout for buffers.
    Host,
}

/// One scalar of a type.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub offset: u32,
    pub kind: Kind,
}

/// The elements of an array, the columns of a matrix or the components of a vector.
pub struct Elements {
    /// `None` if the buffer decides.
    pub length: Option<u32>,
    pub stride: u32,
}

impl Translator<'_> {
    /// The kind of a scalar, or of the scalars in a vector or a matrix.
    pub(super) fn kind(&self, inner: &TypeInner) -> Result<Kind> {
        let scalar =
            if let TypeInner::Atomic(scalar) = *inner { Some(scalar) } else { inner.scalar() };
        match scalar {
            _ if matches!(inner, TypeInner::CooperativeMatrix { .. }) => {
                self.unsupported(Feature::Extension)
            }
            Some(Scalar::F32) => Ok(Kind::Float),
            Some(Scalar::I32) => Ok(Kind::Sint),
            Some(Scalar::U32) => Ok(Kind::Uint),
            Some(Scalar::BOOL) => Ok(Kind::Bool),
            Some(Scalar { width, .. }) => self.unsupported(Feature::Width { bits: width * 8 }),
            None => self.unsupported(Feature::Extension),
        }
    }

    /// How many scalars a type has.
    pub(super) fn size(&mut self, inner: &TypeInner) -> Result<u32> {
        let size = match inner {
            TypeInner::Struct { members, .. } => {
                self.member(inner, members.len(), Layout::Packed)?.into()
            }
            _ => self.elements(inner, Layout::Packed)?.map_or(1, |Elements { length, stride }| {
                u64::from(length.unwrap_or(0)) * u64::from(stride)
            }),
        };
        self.limited(size, LARGEST_TYPE, "scalars in one variable")
    }

    /// `None` for a type that can't be indexed.
    pub(super) fn elements(
        &mut self,
        inner: &TypeInner,
        layout: Layout,
    ) -> Result<Option<Elements>> {
        let (length, stride) = match *inner {
            TypeInner::Vector { size, .. } => (Some(size.into()), 1),
            TypeInner::Matrix { columns, rows: VectorSize::Tri, .. } if layout == Layout::Host => {
                (Some(columns.into()), 4)
            }
            TypeInner::Matrix { columns, rows, .. } => (Some(columns.into()), rows.into()),
            TypeInner::Array { size, stride, .. } if layout == Layout::Host => {
                (self.length(size)?, stride / 4)
            }
            TypeInner::Array { base, size, .. } => {
                (self.length(size)?, self.size(&self.module.types[base].inner)?)
            }
            _ => return Ok(None),
        };
        Ok(Some(Elements { length, stride }))
    }

    /// The offset of a struct's member.
    pub(super) fn member(
        &mut self,
        inner: &TypeInner,
        index: usize,
        layout: Layout,
    ) -> Result<u32> {
        let TypeInner::Struct { members, .. } = inner else {
            return self.unsupported(Feature::Extension);
        };
        if layout == Layout::Host {
            return Ok(members[index].offset / 4);
        }
        members[..index].iter().try_fold(0u32, |offset, member| {
            Ok(offset.saturating_add(self.size(&self.module.types[member.ty].inner)?))
        })
    }

    pub(super) fn leaves(&mut self, inner: &TypeInner, layout: Layout) -> Result<Vec<Leaf>> {
        let size = self.size(inner)?;
        self.limited(size.into(), LARGEST_VALUE, "scalars in one value")?;
        let types = &self.module.types;
        let moved = |by: u32| move |leaf: Leaf| Leaf { offset: leaf.offset + by, ..leaf };
        let element = match *inner {
            TypeInner::Struct { ref members, .. } => {
                let mut leaves = Vec::new();
                for (index, member) in members.iter().enumerate() {
                    let offset = self.member(inner, index, layout)?;
                    let own = self.leaves(&types[member.ty].inner, layout)?;
                    leaves.extend(own.into_iter().map(moved(offset)));
                }
                return Ok(leaves);
            }
            TypeInner::Array { base, .. } => self.leaves(&types[base].inner, layout)?,
            TypeInner::Matrix { rows, scalar, .. } => {
                self.leaves(&TypeInner::Vector { size: rows, scalar }, layout)?
            }
            _ => vec![Leaf { offset: 0, kind: self.kind(inner)? }],
        };
        let Some(Elements { length, stride }) = self.elements(inner, layout)? else {
            return Ok(element);
        };
        let copy = |index: u32| element.iter().copied().map(moved(index * stride));
        Ok((0..length.unwrap_or(0)).flat_map(copy).collect())
    }

    fn length(&mut self, size: ArraySize) -> Result<Option<u32>> {
        Ok(match size {
            ArraySize::Constant(length) => Some(length.get()),
            ArraySize::Dynamic => None,
            ArraySize::Pending(handle) => {
                let (length, overrides) = (self.override_value(handle)?, &self.module.overrides);
                let name = overrides[handle].name.as_deref().unwrap_or("an array's length");
                Some(self.positive(length, name, overrides.get_span(handle))?)
            }
        })
    }
}
