//! A `position`: one point, a list of them, a grid or a seeded scatter.

use std::f64::consts::TAU;
use std::fmt;

use glam::{DQuat, DVec3, Vec3Swizzles, dvec3};
use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Deserializer, Error, MapAccess, SeqAccess, Visitor};
use twinpass_studio::document::Exactly;
use twinpass_world::Chance;

use crate::forms::OneOrList;
use crate::limits::COPIES;
use crate::values::{Coordinate, Each, Extent, Factor, Point, Whole};

/// A scatter's clearing may reach this far towards its corners. A hundredth of any rectangle lies
/// beyond that, so drawing again soon finds a place.
const MOST_CLEARING: f64 = 0.9;

/// Where the copies of something go.
#[derive(Clone, Debug)]
pub enum Places {
    Listed(Vec<DVec3>),
    Grid { centre: DVec3, counts: [u32; 3], spacing_m: DVec3 },
    Scatter(Scatter),
}

/// Places drawn evenly from a box, each with a heading and a size of its own.
#[derive(Clone, Debug)]
pub struct Scatter {
    centre: DVec3,
    count: u32,
    size_m: DVec3,
    clearing_m: f64,
    scales: [f64; 2],
    turned: bool,
    seed: Option<u64>,
}

/// Where one copy goes.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub position: DVec3,
    pub heading: DQuat,
    pub scale: f64,
}

impl Default for Places {
    fn default() -> Self {
        Self::Listed(vec![DVec3::ZERO])
    }
}

impl Places {
    /// How many there are, without making them.
    pub fn count(&self) -> usize {
        match self {
            Self::Listed(points) => points.len(),
            Self::Grid { counts, .. } => {
                counts.iter().fold(1, |all, &it| all.saturating_mul(it as usize))
            }
            Self::Scatter(scatter) => scatter.count as usize,
        }
    }

    /// Each of them. A scatter takes one number from `seeds`, whatever its count and its own seed,
    /// so that a change to one scatter moves no other.
    pub fn lay_out(&self, seeds: &mut Chance) -> Vec<Place> {
        let at = |position| Place { position, heading: DQuat::IDENTITY, scale: 1.0 };
        match self {
            Self::Listed(points) => points.iter().copied().map(at).collect(),
            &Self::Grid { centre, counts, spacing_m } => {
                let middle = DVec3::from(counts.map(|count| f64::from(count - 1) / 2.0));
                let [across, high, _] = counts.map(|count| count as usize);
                let cell = |it: usize| [it % across, it / across % high, it / across / high];
                let cells = (0..self.count()).map(|it| DVec3::from(cell(it).map(|it| it as f64)));
                cells.map(|cell| at(centre + (cell - middle) * spacing_m)).collect()
            }
            Self::Scatter(scatter) => {
                let mut chance = Chance::new(scatter.seed.unwrap_or(seeds.bits()));
                (0..scatter.count).map(|_| scatter.draw(&mut chance)).collect()
            }
        }
    }
}

impl Scatter {
    fn draw(&self, chance: &mut Chance) -> Place {
        let offset = loop {
            let offset = (dvec3(chance.unit(), chance.unit(), chance.unit()) - 0.5) * self.size_m;
            if offset.xz().length() >= self.clearing_m {
                break offset;
            }
        };
        let heading_rad = chance.within(0.0..TAU);
        Place {
            position: self.centre + offset,
            heading: DQuat::from_rotation_y(if self.turned { heading_rad } else { 0.0 }),
            scale: chance.within(self.scales[0]..self.scales[1]),
        }
    }
}

/// A grid or a scatter, as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Spread {
    #[serde(default)]
    centre: Point,
    grid: Option<Exactly<Whole<1, COPIES>, 3>>,
    spacing_m: Option<Each<Extent, 3>>,
    scatter: Option<Whole<1, COPIES>>,
    size_m: Option<Exactly<Extent, 3>>,
    clearing_m: Option<Extent>,
    scales: Option<Exactly<Factor, 2>>,
    turned: Option<bool>,
    seed: Option<u64>,
}

impl Spread {
    fn places(&self) -> Result<Places, &'static str> {
        match (self.grid, self.scatter) {
            (Some(Exactly(counts)), None) => self.grid(counts.map(|it| it.0)),
            (None, Some(Whole(count))) => self.scatter(count).map(Places::Scatter),
            _ => Err("a `position` that is a table has either `grid` or `scatter`"),
        }
    }

    fn grid(&self, counts: [u32; 3]) -> Result<Places, &'static str> {
        let Self { size_m: None, clearing_m: None, scales: None, turned: None, seed: None, .. } =
            self
        else {
            return Err(
                "a grid takes only `spacing_m` and `centre`; the other keys are a scatter's",
            );
        };
        let Each(spacing_m) = self.spacing_m.ok_or("a grid needs `spacing_m`")?;
        Ok(Places::Grid {
            centre: self.centre.0,
            counts,
            spacing_m: spacing_m.map(|it| it.0).into(),
        })
    }

    fn scatter(&self, count: u32) -> Result<Scatter, &'static str> {
        let (Some(Exactly(size_m)), None) = (self.size_m, self.spacing_m) else {
            return Err("a scatter needs `size_m = [x, y, z]`, and has no `spacing_m`");
        };
        let size_m = DVec3::from(size_m.map(|it| it.0));
        let clearing_m = self.clearing_m.unwrap_or_default().0;
        if clearing_m > MOST_CLEARING * size_m.xz().length() / 2.0 {
            return Err(
                "`clearing_m` leaves no room: it is a radius, and `size_m` is the whole box",
            );
        }
        Ok(Scatter {
            centre: self.centre.0,
            count,
            size_m,
            clearing_m,
            scales: self.scales.map_or([1.0; 2], |Exactly(scales)| scales.map(|it| it.0)),
            turned: self.turned.unwrap_or(true),
            seed: self.seed,
        })
    }
}

impl<'de> Deserialize<'de> for Places {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyForm)
    }
}

struct AnyForm;

impl<'de> Visitor<'de> for AnyForm {
    type Value = Places;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("[x, y, z], a list of those, or a table with `grid` or `scatter`")
    }

    fn visit_seq<S: SeqAccess<'de>>(self, list: S) -> Result<Places, S::Error> {
        use OneOrList::{List, One};
        let items: Vec<OneOrList<Coordinate, Point>> =
            Vec::deserialize(SeqAccessDeserializer::new(list))?;
        let point = |item: &_| if let List(Point(point)) = *item { Some(point) } else { None };
        let points = match items[..] {
            [] => None,
            [One(x), One(y), One(z)] => Some(vec![dvec3(x.0, y.0, z.0)]),
            _ => items.iter().map(point).collect(),
        };
        let misfit = || S::Error::custom("a position is [x, y, z], or a list of those");
        points.map(Places::Listed).ok_or_else(misfit)
    }

    fn visit_map<M: MapAccess<'de>>(self, table: M) -> Result<Places, M::Error> {
        Spread::deserialize(MapAccessDeserializer::new(table))?.places().map_err(M::Error::custom)
    }
}
