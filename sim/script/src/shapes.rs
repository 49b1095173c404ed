//! `[shapes.NAME]`: convex solids, centred on their origin, with +Y as their axis.

use std::ops::Range;

use glam::Vec3;
use serde::Deserialize;
use twinpass_scene::convex::Convex;
use twinpass_studio::document::{Document, Spanned};
use twinpass_world::limits::CORNERS;

use crate::Result;
use crate::forms::choice;
use crate::values::{Each, Length, Point};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shape {
    kind: Kind,
    size_m: Option<Spanned<Each<Length, 3>>>,
    radius_m: Option<Spanned<Length>>,
    height_m: Option<Spanned<Length>>,
    points: Option<Spanned<Vec<Point>>>,
    pub material: Option<Spanned<String>>,
    #[serde(default)]
    pub obstacle: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
enum Kind {
    Box,
    Wedge,
    Sphere,
    Cylinder,
    Cone,
    Hull,
}

impl TryFrom<String> for Kind {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let kinds = [
            ("box", Self::Box),
            ("wedge", Self::Wedge),
            ("sphere", Self::Sphere),
            ("cylinder", Self::Cylinder),
            ("cone", Self::Cone),
            ("hull", Self::Hull),
        ];
        choice("kind of shape", &name, &kinds)
    }
}

impl Kind {
    /// The keys that give its size.
    fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Box | Self::Wedge => &["size_m"],
            Self::Sphere => &["radius_m"],
            Self::Cylinder | Self::Cone => &["radius_m", "height_m"],
            Self::Hull => &["points"],
        }
    }
}

impl Shape {
    /// The solid of the table `at`. Where no size is given, it fills a cube of 1 m.
    pub fn convex(&self, at: Range<usize>, document: &Document) -> Result<Convex> {
        self.check_keys(document)?;
        let metres = |length: &Length| length.0 as f32;
        let size =
            self.size_m.as_ref().map_or([1.0; 3], |it| it.get_ref().0.each_ref().map(metres));
        let radius_m = self.radius_m.as_ref().map_or(0.5, |it| metres(it.get_ref()));
        let height_m = self.height_m.as_ref().map_or(1.0, |it| metres(it.get_ref()));
        Ok(match self.kind {
            Kind::Box => Convex::cuboid(Vec3::from(size)),
            Kind::Wedge => Convex::wedge(Vec3::from(size)),
            Kind::Sphere => Convex::sphere(radius_m),
            Kind::Cylinder => Convex::cylinder(radius_m, height_m),
            Kind::Cone => Convex::cone(radius_m, height_m),
            Kind::Hull => match &self.points {
                Some(points) => hull(points, document)?,
                None => return Err(document.error_at(at, "a hull needs `points`")),
            },
        })
    }

    /// Refuses a size that belongs to another kind, which would otherwise do nothing.
    fn check_keys(&self, document: &Document) -> Result<()> {
        let given = [
            ("size_m", self.size_m.as_ref().map(Spanned::span)),
            ("radius_m", self.radius_m.as_ref().map(Spanned::span)),
            ("height_m", self.height_m.as_ref().map(Spanned::span)),
            ("points", self.points.as_ref().map(Spanned::span)),
        ];
        let keys = self.kind.keys();
        for (key, span) in given {
            if let Some(span) = span.filter(|_| !keys.contains(&key)) {
                let keys = keys.join("` and `");
                let problem = format!("this kind of shape has no `{key}`; it takes `{keys}`");
                return Err(document.error_at(span, problem));
            }
        }
        Ok(())
    }
}

fn hull(points: &Spanned<Vec<Point>>, document: &Document) -> Result<Convex> {
    let count = points.get_ref().len();
    if count > CORNERS {
        let problem = format!("a hull has at most {CORNERS} points, not {count}");
        return Err(document.error_at(points.span(), problem));
    }
    let narrowed = Vec::from_iter(points.get_ref().iter().map(|it| it.0.as_vec3()));
    Convex::hull(&narrowed).ok_or_else(|| {
        let problem = "these points enclose no volume; give four or more that aren't in one plane";
        document.error_at(points.span(), problem)
    })
}
