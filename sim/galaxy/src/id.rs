//! The names of sectors and bodies.

use std::fmt;
use std::str::FromStr;

use glam::{DVec3, UVec3};
use serde::{Serialize, Serializer};

/// How many sizes of sector there are. Each is twice as wide as the one below.
pub const LAYERS: u32 = 8;

/// The side of a sector of layer 0.
const LEAF_LY: f64 = 10.0;

/// The bits of x, y and z in layer 0. Each layer above gives one of each to the system's number.
const AXIS_BITS: [u32; 3] = [14, 11, 14];
const LAYER_BITS: u32 = 3;
const SYSTEM_BITS: u32 = 13;
const BODY_BITS: u32 = 9;

/// A cube of the octree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SectorId {
    layer: u32,
    cell: [u32; 3],
}

/// A star, a planet or a moon. From the top bit: its sector's layer, x, y and z; its system's
/// number in that sector; and its own in that system. Body 0, the primary star, names the system.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId(pub u64);

/// Text that isn't a [`BodyId`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("an id is 0x and up to 16 hexadecimal digits")]
pub struct NotAnId;

impl SectorId {
    /// How far the grid reaches from the galaxy's centre, each way.
    pub const REACH_LY: DVec3 = DVec3::new(
        LEAF_LY * (1 << (AXIS_BITS[0] - 1)) as f64,
        LEAF_LY * (1 << (AXIS_BITS[1] - 1)) as f64,
        LEAF_LY * (1 << (AXIS_BITS[2] - 1)) as f64,
    );

    /// The sector that is so many from the grid's lowest corner, if the layer has it.
    pub fn new(layer: u32, cell: [u32; 3]) -> Option<Self> {
        let fits = || cell.iter().zip(AXIS_BITS).all(|(it, bits)| it >> (bits - layer) == 0);
        (layer < LAYERS && fits()).then_some(Self { layer, cell })
    }

    /// The sector of `layer` that holds a point, if the grid does.
    pub fn holding(layer: u32, position_ly: DVec3) -> Option<Self> {
        let cell = (position_ly + Self::REACH_LY) / Self::side_ly(layer);
        Self::new(layer, cell.as_uvec3().into()).filter(|_| cell.cmpge(DVec3::ZERO).all())
    }

    /// The width of a layer's sectors.
    pub fn side_ly(layer: u32) -> f64 {
        libm::scalbn(LEAF_LY, layer as i32)
    }

    /// From 0, the smallest.
    pub fn layer(self) -> u32 {
        self.layer
    }

    /// Its lowest corner.
    pub fn corner_ly(self) -> DVec3 {
        UVec3::from(self.cell).as_dvec3() * Self::side_ly(self.layer) - Self::REACH_LY
    }

    /// How many systems its ids have room for.
    pub fn capacity(self) -> u64 {
        1 << widths(self.layer)[4]
    }

    /// Body `body` of its system `system`, if both fit.
    pub fn body(self, system: u64, body: u64) -> Option<BodyId> {
        let [x, y, z] = self.cell.map(u64::from);
        let mut fields =
            [self.layer.into(), x, y, z, system, body].into_iter().zip(widths(self.layer));
        let append = |id: u64, (field, bits)| (field >> bits == 0).then_some(id << bits | field);
        fields.try_fold(0, append).map(BodyId)
    }

    /// A number that no other sector has.
    pub(crate) fn key(self) -> u64 {
        self.body(0, 0).expect("zeros fit").0
    }

    /// The sector of a layer at or above its own that holds it.
    pub(crate) fn ancestor(self, layer: u32) -> Self {
        Self { layer, cell: self.cell.map(|it| it >> (layer - self.layer)) }
    }

    /// Which eighth of its parent it is. Bits 0, 1 and 2 are the upper halves of x, y and z.
    pub(crate) fn octant(self) -> usize {
        (0..3).map(|axis| (self.cell[axis] as usize & 1) << axis).sum()
    }

    pub(crate) fn child(self, octant: usize) -> Self {
        let cell = [0, 1, 2].map(|axis| 2 * self.cell[axis] + (octant >> axis & 1) as u32);
        Self { layer: self.layer - 1, cell }
    }
}

/// The bits of each field of an id.
fn widths(layer: u32) -> [u32; 6] {
    let [x, y, z] = AXIS_BITS.map(|bits| bits - layer);
    [LAYER_BITS, x, y, z, SYSTEM_BITS + 3 * layer, BODY_BITS]
}

impl BodyId {
    /// Its sector.
    pub fn sector(self) -> SectorId {
        let [layer, x, y, z, ..] = self.fields().map(|it| it as u32);
        SectorId { layer, cell: [x, y, z] }
    }

    /// Its system's number in that sector.
    pub fn system(self) -> u64 {
        self.fields()[4]
    }

    /// Its number in that system.
    pub fn body(self) -> usize {
        self.fields()[5] as usize
    }

    /// The body of the same system that has this number.
    pub(crate) fn sibling(self, body: usize) -> Self {
        self.sector().body(self.system(), body as u64).expect("a system has under 512 bodies")
    }

    fn fields(self) -> [u64; 6] {
        let mut rest = self.0;
        widths((rest >> (64 - LAYER_BITS)) as u32).map(|bits| {
            let field = rest >> (64 - bits);
            rest <<= bits;
            field
        })
    }
}

impl fmt::Display for BodyId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#018x}", self.0)
    }
}

impl FromStr for BodyId {
    type Err = NotAnId;

    /// Reads any letter case. With all sixteen digits, `0x` may be left out.
    fn from_str(text: &str) -> Result<Self, NotAnId> {
        let text = text.trim().to_ascii_lowercase();
        let digits = text.strip_prefix("0x").or((text.len() == 16).then_some(&text));
        let digits = digits.filter(|it| !it.starts_with('+')).ok_or(NotAnId)?;
        u64::from_str_radix(digits, 16).map(Self).map_err(|_| NotAnId)
    }
}

/// As text, since a JSON number may keep only 53 bits.
impl Serialize for BodyId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
