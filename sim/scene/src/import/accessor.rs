//! Reads accessors of any type: packed, interleaved, sparse or all zeros.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::buffers::Bytes;
use super::error::{Defect, Result, Within, printable, refuse};
use super::limits::Budget;
use super::schema::{Accessor, Document, Id, SparseIndices, View, Whole};

/// The accessors of a validated document.
pub struct Accessors<'a> {
    document: &'a Document,
    views: &'a [Bytes<'a>],
    pub budget: &'a mut Budget,
    /// Hundreds of primitives may index one large accessor, so each is decoded once.
    decoded: BTreeMap<Id, Rc<Floats>>,
}

/// A decoded accessor. Every number in it is finite.
pub struct Floats {
    values: Vec<f32>,
    width: usize,
    /// What stands for 1 if the numbers are fractions, whether or not the file says that they are.
    pub full_scale: f32,
}

impl Floats {
    pub fn count(&self) -> usize {
        self.values.len() / self.width
    }

    /// Every component of every element.
    pub fn all(&self) -> &[f32] {
        &self.values
    }

    /// The element at `index`. Components that it lacks are those of `padding`.
    pub fn get_or<const N: usize>(&self, index: u32, mut padding: [f32; N]) -> [f32; N] {
        let element = &self.values[index as usize * self.width..][..self.width];
        padding.iter_mut().zip(element).for_each(|(to, from)| *to = *from);
        padding
    }

    pub fn get<const N: usize>(&self, index: u32) -> [f32; N] {
        self.get_or(index, [0.0; N])
    }
}

impl<'a> Accessors<'a> {
    pub fn new(document: &'a Document, views: &'a [Bytes], budget: &'a mut Budget) -> Self {
        Self { document, views, budget, decoded: BTreeMap::new() }
    }

    /// The accessor as floats. Its type must be one of `shapes`, none of which may have padding.
    pub fn floats(&mut self, id: Id, shapes: &[&str]) -> Result<Rc<Floats>> {
        let accessors = &self.document.accessors;
        self.decode_floats(id, shapes).within(|| accessors.label(id))
    }

    /// The accessor as indices into `vertices` vertices.
    pub fn indices(&mut self, id: Id, vertices: usize) -> Result<Vec<u32>> {
        let accessors = &self.document.accessors;
        self.decode_indices(&accessors[id], vertices).within(|| accessors.label(id))
    }

    fn decode_floats(&mut self, id: Id, shapes: &[&str]) -> Result<Rc<Floats>> {
        let accessor = &self.document.accessors[id];
        check_shape(accessor, shapes)?;
        if let Some(floats) = self.decoded.get(&id) {
            return Ok(floats.clone());
        }
        let layout = Layout::of(accessor)?;
        let (component, width) = (layout.component, layout.rows * layout.columns);
        let normalised = accessor.normalized && component != Component::F32;
        let values = self.decode(accessor, |bytes| {
            let value = component.float(bytes);
            if normalised { (value / component.full_scale()).max(-1.0) } else { value }
        })?;
        if let Some(at) = values.iter().position(|value| !value.is_finite()) {
            let what = format!("a component of element {}", at / width);
            return Err(Defect::NotFinite { what, value: values[at].into() }.into());
        }
        let full_scale = if normalised { 1.0 } else { component.full_scale() };
        let floats = Rc::new(Floats { values, width, full_scale });
        self.decoded.insert(id, floats.clone());
        Ok(floats)
    }

    fn decode_indices(&mut self, accessor: &Accessor, vertices: usize) -> Result<Vec<u32>> {
        check_shape(accessor, &["SCALAR"])?;
        Component::of_index(accessor.component_type)?;
        let indices = self.decode(accessor, unsigned)?;
        match indices.iter().map(|&index| index as usize).find(|&index| index >= vertices) {
            Some(index) => {
                Err(Defect::OutOfRange { what: "vertex index", index, count: vertices }.into())
            }
            None => Ok(indices),
        }
    }

    /// Every component of every element, each made from its bytes by `convert`.
    fn decode<T: Copy + Default>(
        &mut self,
        accessor: &Accessor,
        convert: impl Fn(&[u8]) -> T,
    ) -> Result<Vec<T>> {
        let (layout, count) = (Layout::of(accessor)?, accessor.count.0);
        let (width, size) = (layout.rows * layout.columns, layout.element_bytes());
        self.budget.spend(count, width * size_of::<T>())?;
        let mut values = vec![T::default(); count * width];
        let mut set = |index: usize, element: &[u8]| {
            let components = element.chunks_exact(layout.component.bytes()).map(&convert);
            values[index * width..][..width].iter_mut().zip(components).for_each(|(to, from)| {
                *to = from;
            });
        };
        // The offset of an accessor with no elements may lie anywhere.
        let from = |view: Id, offset: Whole| self.views[view.0].get(offset.0..).unwrap_or_default();

        if let Some(view) = accessor.buffer_view {
            let stride = layout.stride_bytes(&self.document.buffer_views[view]);
            let elements = from(view, accessor.byte_offset).chunks(stride).take(count);
            elements.enumerate().for_each(|(index, element)| set(index, element));
        }
        if let Some(sparse) = &accessor.sparse {
            let index_size = Layout::of_sparse_indices(&sparse.indices)?.element_bytes();
            let indices = from(sparse.indices.buffer_view, sparse.indices.byte_offset);
            let indices = indices.chunks_exact(index_size).map(|bytes| unsigned(bytes) as usize);
            let elements = from(sparse.values.buffer_view, sparse.values.byte_offset);
            for (index, element) in indices.zip(elements.chunks_exact(size)).take(sparse.count.0) {
                if index >= count {
                    return Err(Defect::OutOfRange { what: "sparse index", index, count }.into());
                }
                set(index, element);
            }
        }
        Ok(values)
    }
}

fn check_shape(accessor: &Accessor, shapes: &[&str]) -> Result<()> {
    if !shapes.contains(&accessor.shape.as_str()) {
        refuse!("its type must be {}, and is {}", shapes.join(" or "), accessor.shape);
    }
    Ok(())
}

/// A little-endian integer of up to four bytes.
fn unsigned(bytes: &[u8]) -> u32 {
    bytes.iter().rfold(0, |value, &byte| value << 8 | u32::from(byte))
}

/// How an accessor's elements lie in memory.
#[derive(Clone, Copy)]
pub struct Layout {
    component: Component,
    rows: usize,
    columns: usize,
}

impl Layout {
    pub fn of(accessor: &Accessor) -> Result<Self> {
        let (rows, columns) = match accessor.shape.as_str() {
            "SCALAR" => (1, 1),
            "VEC2" => (2, 1),
            "VEC3" => (3, 1),
            "VEC4" => (4, 1),
            "MAT2" => (2, 2),
            "MAT3" => (3, 3),
            "MAT4" => (4, 4),
            other => refuse!("\"{}\" isn't a type of accessor", printable(other)),
        };
        Ok(Self { component: Component::of(accessor.component_type)?, rows, columns })
    }

    pub fn of_sparse_indices(indices: &SparseIndices) -> Result<Self> {
        let component = Component::of_index(indices.component_type).within(|| "sparse indices")?;
        Ok(Self { component, rows: 1, columns: 1 })
    }

    /// Each column of a matrix is padded to four bytes.
    pub fn element_bytes(self) -> usize {
        let column = self.rows * self.component.bytes();
        if self.columns == 1 { column } else { column.next_multiple_of(4) * self.columns }
    }

    /// Older exporters write a stride of zero for "packed", as OpenGL takes it.
    pub fn stride_bytes(self, view: &View) -> usize {
        view.byte_stride.filter(|stride| stride.0 > 0).map_or(self.element_bytes(), |it| it.0)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn of(Whole(code): Whole) -> Result<Self> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => refuse!("{code} isn't a componentType"),
        })
    }

    fn of_index(code: Whole) -> Result<Self> {
        match Self::of(code)? {
            component @ (Self::U8 | Self::U16 | Self::U32) => Ok(component),
            _ => refuse!("indices must be unsigned integers, and componentType {} isn't", code.0),
        }
    }

    fn bytes(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    fn full_scale(self) -> f32 {
        match self {
            Self::I8 => i8::MAX.into(),
            Self::U8 => u8::MAX.into(),
            Self::I16 => i16::MAX.into(),
            Self::U16 => u16::MAX.into(),
            Self::U32 => u32::MAX as f32,
            Self::F32 => 1.0,
        }
    }

    fn float(self, bytes: &[u8]) -> f32 {
        let bits = unsigned(bytes);
        match self {
            Self::I8 => (bits as i8).into(),
            Self::I16 => (bits as i16).into(),
            Self::U8 | Self::U16 | Self::U32 => bits as f32,
            Self::F32 => f32::from_bits(bits),
        }
    }
}
