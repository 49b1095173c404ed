//! A scene's standing objects as triangles that rays can meet. Positions are `f32`, measured from
//! the middle of them all.

use glam::{Affine3A, DAffine3, DVec3, Mat3A, Vec3};
use twinpass_frame::Material;
use twinpass_scene::{Bounds, Object, Scene};

use super::paint::{Daub, brightness};
use super::tree::{Hit, Ray, Tree};
use crate::light::Part;

/// How far a ray starts from its surface, over the largest coordinate of that triangle: 16 ULP.
const CLEARANCE: f32 = 16.0 * f32::EPSILON;

pub struct World<'a> {
    /// The origin of its space, from the scene's anchor.
    pub centre: DVec3,
    /// Round what is fixed, from the anchor.
    pub bounds: Bounds,
    /// One for each of the scene's objects.
    bodies: Vec<Body<'a>>,
    /// Each triangle's corners, counter-clockwise from the front even where it is mirrored.
    corners: Vec<[Vec3; 3]>,
    /// The body that each belongs to.
    owners: Vec<u32>,
    tree: Tree,
}

struct Body<'a> {
    object: &'a Object,
    part: Part,
    first_triangle: u32,
    brightness: f32,
    is_mirrored: bool,
    world_from_normal: Mat3A,
}

/// A place that rays leave from.
#[derive(Clone, Copy, Default)]
pub struct Site {
    /// Just clear of its surface.
    pub point: Vec3,
    /// As it is shaded.
    pub normal: Vec3,
    /// Its triangle's own normal.
    pub face: Vec3,
}

impl<'a> World<'a> {
    pub fn new(scene: &'a Scene, parts: &[Part]) -> Self {
        let from_anchor = |object: &Object| DAffine3 {
            translation: object.world_from_model.translation - scene.anchor,
            ..object.world_from_model
        };
        let fixed = scene.objects.iter().zip(parts).filter(|(_, part)| **part == Part::Fixed);
        let bounds = fixed.fold(Bounds::EMPTY, |all, (object, _)| {
            all.union(Bounds::of_positions(&object.mesh.positions).transformed(from_anchor(object)))
        });
        let centre = if bounds.is_empty() { DVec3::ZERO } else { bounds.centre() };

        let (mut bodies, mut corners, mut owners) = (Vec::new(), Vec::new(), Vec::new());
        for (object, &part) in scene.objects.iter().zip(parts) {
            let map = DAffine3::from_translation(-centre) * from_anchor(object);
            let Affine3A { matrix3: Mat3A { x_axis: x, y_axis: y, z_axis: z }, .. } =
                map.as_affine3a();
            let is_mirrored = map.matrix3.determinant() < 0.0;
            // Cofactors, which a flattened object still has.
            let cofactors = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
            let world_from_normal = if is_mirrored { -cofactors } else { cofactors };
            let first_triangle = corners.len() as u32;
            let brightness = brightness(&object.material);
            let body =
                Body { object, part, brightness, first_triangle, is_mirrored, world_from_normal };
            if part != Part::Absent {
                let place = |vertex: usize| {
                    let position = Vec3::from(object.mesh.positions[vertex]);
                    map.transform_point3(position.as_dvec3()).as_vec3()
                };
                let triangles = 0..object.mesh.indices.len() as u32 / 3;
                corners.extend(triangles.map(|it| body.vertices(first_triangle + it).map(place)));
                owners.resize(corners.len(), bodies.len() as u32);
            }
            bodies.push(body);
        }
        Self { centre, bounds, bodies, tree: Tree::new(&corners), corners, owners }
    }

    /// Every triangle's number and corners.
    pub fn triangles(&self) -> impl Iterator<Item = (u32, [Vec3; 3])> {
        (0..).zip(self.corners.iter().copied())
    }

    pub fn is_fixed(&self, triangle: u32) -> bool {
        self.owner(triangle).part == Part::Fixed
    }

    #[inline]
    pub fn material(&self, triangle: u32) -> &Material {
        &self.owner(triangle).object.material
    }

    /// About how brightly it glows. Zero only if it never does.
    #[inline]
    pub fn brightness(&self, triangle: u32) -> f32 {
        self.owner(triangle).brightness
    }

    /// The first surface that `ray` meets.
    pub fn nearest(&self, ray: Ray) -> Option<Hit> {
        self.tree.nearest(ray, |hit| self.is_solid(hit))
    }

    pub fn blocks(&self, ray: Ray) -> bool {
        self.tree.blocks(ray, |hit| self.is_solid(hit))
    }

    /// The first of those whose shadows are baked.
    pub fn nearest_fixed(&self, ray: Ray) -> Option<Hit> {
        self.tree.nearest(ray, |hit| self.is_fixed(hit.triangle) && self.is_solid(hit))
    }

    pub fn fixed_blocks(&self, ray: Ray) -> bool {
        self.tree.blocks(ray, |hit| self.is_fixed(hit.triangle) && self.is_solid(hit))
    }

    /// Whether it is of a side that is never drawn, as the inside of a wall is.
    #[inline]
    pub fn is_inside(&self, hit: &Hit) -> bool {
        !hit.is_front && !self.material(hit.triangle).double_sided
    }

    #[inline]
    pub fn daub(&self, triangle: u32, weights: Vec3) -> Daub<'a> {
        let body = self.owner(triangle);
        let Object { mesh, material, .. } = body.object;
        let ([a, b, c], all) = (body.vertices(triangle), &mesh.attributes);
        Daub { material, corners: [&all[a], &all[b], &all[c]], weights }
    }

    /// The front of a point of an object, given by one of its mesh's triangles.
    pub fn site_on(&self, object: usize, triangle: u32, weights: Vec3) -> Site {
        let body = &self.bodies[object];
        let weights = if body.is_mirrored { glam::Vec3Swizzles::xzy(weights) } else { weights };
        self.site(body.first_triangle + triangle, weights, true)
    }

    pub fn site(&self, triangle: u32, weights: Vec3, is_front: bool) -> Site {
        let normal = self.daub(triangle, weights).mixed(|it| Vec3::from(it.normal));
        let normal = self.owner(triangle).world_from_normal * normal;
        let [a, b, c] = self.corners[triangle as usize];
        let face =
            (b - a).cross(c - a).try_normalize().unwrap_or_else(|| normal.normalize_or(Vec3::Y));
        let normal = normal.try_normalize().filter(|it| it.dot(face) > 0.0).unwrap_or(face);
        let side = if is_front { 1.0 } else { -1.0 };
        let clearance_m = CLEARANCE * a.abs().max(b.abs()).max(c.abs()).max_element();
        let point = a + (b - a) * weights.y + (c - a) * weights.z + face * (side * clearance_m);
        Site { point, normal: normal * side, face: face * side }
    }

    #[inline]
    fn owner(&self, triangle: u32) -> &Body<'a> {
        &self.bodies[self.owners[triangle as usize] as usize]
    }

    #[inline]
    fn is_solid(&self, hit: &Hit) -> bool {
        self.material(hit.triangle).alpha_cutoff.is_none()
            || !self.daub(hit.triangle, hit.weights).is_cut_away()
    }
}

impl Body<'_> {
    #[inline]
    fn vertices(&self, triangle: u32) -> [usize; 3] {
        let at = (triangle - self.first_triangle) as usize;
        let [a, b, c] = self.object.mesh.indices.as_chunks().0[at];
        let [a, b, c] = [a as usize, b as usize, c as usize];
        if self.is_mirrored { [a, c, b] } else { [a, b, c] }
    }
}
