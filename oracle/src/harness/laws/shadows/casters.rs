//! The triangles that cast a scene's shadows, with nothing culled, in a tree of trees.
//!
//! A shape is posed, and its own tree fitted, only once a ray comes near it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::f64::consts::SQRT_2;
use std::sync::{Arc, OnceLock};

use glam::{DAffine3, DVec3, Vec3};
use twinpass_frame::{Material, Mesh};
use twinpass_scene::{Bounds, Shape};

use super::cutout::{self, Grain, Outcome};
use super::tree::{Extent, Shaft, Tree, arrange};
use super::triangle::Triangle;
use super::{ROUNDING_TEXELS, Sun};

/// A mesh's triangles in the order of its tree, which its instances share.
type Order = OnceLock<Arc<[[u32; 3]]>>;

pub(super) struct Casters<'a> {
    casters: Vec<Caster<'a>>,
    tree: Tree,
    /// How far the rasterizer may move an edge.
    snap_texels: f64,
}

/// One shape.
pub(super) struct Caster<'a> {
    shape: &'a Shape<'a>,
    sun_from_model: DAffine3,
    /// Round all that is within `error_m` of it.
    extent: Extent,
    /// How far its light level may lie from its full mesh. Zero if they are the same.
    pub error_m: f64,
    /// How far the scene says that its light level is moved away from the sun.
    pub sink_m: f64,
    /// The full mesh, then the light level.
    levels: [(Arc<Order>, OnceLock<Surface>); 2],
}

/// One level of one shape, as it is posed.
pub(super) struct Surface {
    mesh: Arc<Mesh>,
    material: Arc<Material>,
    positions: Vec<DVec3>,
    /// −1 if its placement mirrors it, else 1.
    handedness: f64,
    triangles: Arc<[[u32; 3]]>,
    tree: Tree,
}

/// One triangle of a surface.
#[derive(Clone, Copy)]
pub(super) struct Facet<'a> {
    surface: &'a Surface,
    indices: [u32; 3],
}

impl<'a> Casters<'a> {
    /// Those that the cascades must show.
    pub fn new(sun: &Sun, shapes: &'a [Shape<'a>]) -> Self {
        Self::of(sun, shapes.iter().filter(|it| sun.planner.scene().casts_into_cascades(it)))
    }

    pub fn of(sun: &Sun, shapes: impl Iterator<Item = &'a Shape<'a>>) -> Self {
        let sun_from_anchor = DAffine3::from_mat3(sun.sun_from_world);
        let casting = shapes.filter(|it| !it.bounds.is_empty());
        let centre = |it: &Shape| (sun.sun_from_world * it.bounds.centre()).with_z(0.0);
        let mut casting: Vec<_> = casting.map(|shape| (centre(shape), shape)).collect();
        arrange(&mut casting);

        let mut orders = HashMap::<_, Arc<Order>>::new();
        let caster = |(_, shape): (DVec3, &'a Shape<'a>)| {
            let error_m = shape.error_m(shape.detail.light);
            let bounds = shape.bounds.transformed(sun_from_anchor).widened(DVec3::splat(error_m));
            let order = |level: usize| Arc::as_ptr(&shape.detail.levels[level].mesh);
            Caster {
                shape,
                sun_from_model: sun_from_anchor * shape.anchor_from_model,
                extent: bounds.into(),
                error_m,
                sink_m: sun.settings.sink_m(error_m),
                levels: [0, shape.detail.light].map(|level| {
                    (orders.entry(order(level)).or_default().clone(), OnceLock::new())
                }),
            }
        };
        let casters: Vec<_> = casting.into_iter().map(caster).collect();
        Self { tree: Tree::new(&casters, |it| it.extent), casters, snap_texels: sun.snap_texels }
    }

    /// Whether `holds` is true of a caster that comes within its own error of `shaft`.
    pub fn any(&self, shaft: Shaft, holds: impl Fn(&Caster<'a>) -> bool) -> bool {
        self.tree.any(shaft, |at| self.casters[at].extent.meets(&shaft) && holds(&self.casters[at]))
    }

    /// Whether the texel at `centre` may be covered by a triangle so nearly edge-on that `f32` can't
    /// find its plane. It then holds any depth: lavapipe gives 1 where the area rounds to zero.
    pub fn has_sliver(&self, centre: DVec3, grain: Grain) -> bool {
        let shaft = Shaft { foot: centre.with_z(f64::NEG_INFINITY), radius_m: grain.snap_m };
        let is_sliver = |facet: Facet| {
            let triangle = facet.seen_from(centre);
            let [_, width_m] = triangle.size_m();
            width_m <= ROUNDING_TEXELS * grain.texel_m && triangle.is_within(grain.snap_m)
        };
        self.any(shaft, |caster| caster.light().any(shaft, is_sliver))
    }

    /// How finely they are drawn into a map with texels of this size.
    pub fn grain(&self, texel_m: f64) -> Grain {
        Grain { texel_m, snap_m: self.snap_texels * texel_m }
    }
}

impl Caster<'_> {
    pub fn full(&self) -> &Surface {
        self.surface(0)
    }

    /// Where it stands before it is sunk.
    pub fn light(&self) -> &Surface {
        self.surface(self.shape.detail.light)
    }

    fn surface(&self, level: usize) -> &Surface {
        let (order, surface) = &self.levels[level.min(1)];
        surface.get_or_init(|| {
            let mesh = self.shape.detail.levels[level].mesh.clone();
            let triangles = order.get_or_init(|| ordered(&mesh)).clone();
            let placed = |&it| self.sun_from_model.transform_point3(Vec3::from(it).as_dvec3());
            let positions: Vec<_> = self.shape.positions(level).iter().map(placed).collect();
            let extent = |&indices: &[u32; 3]| {
                let Triangle([a, b, c]) = corners(&positions, indices);
                Bounds { low: a.min(b).min(c), high: a.max(b).max(c) }.into()
            };
            let tree = Tree::new(&triangles, extent);
            let (material, handedness) =
                (self.shape.material.clone(), self.sun_from_model.matrix3.determinant().signum());
            Surface { mesh, material, positions, handedness, triangles, tree }
        })
    }
}

fn corners(positions: &[DVec3], [a, b, c]: [u32; 3]) -> Triangle {
    Triangle([positions[a as usize], positions[b as usize], positions[c as usize]])
}

fn ordered(mesh: &Mesh) -> Arc<[[u32; 3]]> {
    let position = |index: &u32| Vec3::from(mesh.positions[*index as usize]).as_dvec3();
    let centred = |&triangle: &[u32; 3]| (triangle.iter().map(position).sum(), triangle);
    let mut triangles: Vec<_> = mesh.indices.as_chunks().0.iter().map(centred).collect();
    arrange(&mut triangles);
    triangles.into_iter().map(|(_, triangle)| triangle).collect()
}

impl Surface {
    /// Whether `holds` is true of a triangle. Those outside `shaft` may not be asked.
    pub fn any(&self, shaft: Shaft, holds: impl Fn(Facet) -> bool) -> bool {
        self.tree.any(shaft, |at| holds(Facet { surface: self, indices: self.triangles[at] }))
    }

    /// Whether the ray from `foot` is stopped, however a driver reads the mask.
    pub fn stops(&self, foot: DVec3, grain: Grain) -> bool {
        self.any(Shaft { foot, radius_m: 0.0 }, |facet| {
            let hit = facet.seen_from(foot).hit();
            hit.is_some_and(|weights| !facet.outcome(weights, grain).may_pass)
        })
    }

    /// Whether snapping may part its triangles at the ray from `foot`. None then holds the ray by
    /// more than its edges can move, and some edge that near has no neighbour lying flat beyond it.
    pub fn may_part(&self, foot: DVec3, grain: Grain) -> bool {
        let reach_m = SQRT_2 * grain.snap_m;
        // Each near edge by its ends, with its triangle to the left.
        let edges = RefCell::new(Vec::new());
        let is_held = self.any(Shaft { foot, radius_m: reach_m }, |facet| {
            let triangle = facet.seen_from(foot);
            edges.borrow_mut().extend(triangle.edges_within(reach_m));
            let stops = |weights| !facet.outcome(weights, grain).may_pass;
            triangle.margin_m() > reach_m && triangle.hit().is_some_and(stops)
        });
        let edges = edges.into_inner();
        !is_held && edges.iter().any(|&[from, to]| !edges.contains(&[to, from]))
    }
}

impl Facet<'_> {
    /// Its triangle, measured from `origin`.
    pub fn seen_from(self, origin: DVec3) -> Triangle {
        corners(&self.surface.positions, self.indices).seen_from(origin)
    }

    /// Out of its front, of any length.
    pub fn normal(self) -> DVec3 {
        let Triangle([a, b, c]) = corners(&self.surface.positions, self.indices);
        (b - a).cross(c - a) * self.surface.handedness
    }

    pub fn is_masked(self) -> bool {
        self.surface.material.alpha_cutoff.is_some()
    }

    /// For a ray that meets it where its corners have these weights.
    pub fn outcome(self, weights: DVec3, grain: Grain) -> Outcome {
        let Surface { mesh, material, .. } = self.surface;
        let attributes = || self.indices.map(|at| mesh.attributes[at as usize]);
        cutout::outcome(material, attributes, self.seen_from(DVec3::ZERO), weights, grain)
    }
}
