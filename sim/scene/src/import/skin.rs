//! Bakes a skinned mesh into the pose that its joints' nodes have in the file.

use std::rc::Rc;

use glam::{DAffine3, DMat3, DMat4, DVec3, Mat4};

use super::accessor::{Accessors, Floats};
use super::error::{Defect, Result, Within, refuse};
use super::nodes::Tree;
use super::schema::Skin;
use super::surface::{Vertex, wide};

/// Where a skin's joints put the vertices bound to them.
pub struct Pose {
    world_from_model: DAffine3,
    /// One for each joint.
    model_from_bound: Vec<DMat4>,
}

/// Four joints for each vertex, and their weights.
pub struct Influences {
    pub joints: Rc<Floats>,
    pub weights: Rc<Floats>,
}

impl Pose {
    pub fn at_rest(skin: &Skin, tree: &Tree, accessors: &mut Accessors) -> Result<Self> {
        let Some(&first) = skin.joints.first() else { refuse!("it has no joints") };
        let binds = skin.inverse_bind_matrices.map(|id| accessors.floats(id, &["MAT4"]));
        let binds = binds.transpose().within(|| "inverseBindMatrices")?;
        let joints = skin.joints.len();
        if let Some(count) = binds.as_ref().map(|it| it.count()).filter(|&count| count < joints) {
            refuse!("it has {joints} joints but {count} inverse bind matrices");
        }
        accessors.budget.spend(joints, size_of::<DMat4>())?;
        let joint_from_bound = |index: u32| {
            let matrix = binds.as_ref().map(|all| Mat4::from_cols_array(&all.get(index)));
            DAffine3::from_mat4(matrix.unwrap_or(Mat4::IDENTITY).as_dmat4())
        };

        // The object stands at the first joint, so that a far-off figure keeps its precision, and
        // is mirrored if that joint is, so that its front faces stay in front.
        let root = tree.world_from(first);
        let mirrored = (root * joint_from_bound(0)).matrix3.determinant() < 0.0;
        let flip = DMat3::from_diagonal(DVec3::new(if mirrored { -1.0 } else { 1.0 }, 1.0, 1.0));
        let world_from_model = DAffine3::from_mat3_translation(flip, root.translation);
        let model_from_world = world_from_model.inverse();
        let model_from_bound = (skin.joints.iter().zip(0..))
            .map(|(&node, index)| {
                model_from_world * tree.world_from(node) * joint_from_bound(index)
            })
            .map(DMat4::from)
            .collect();
        Ok(Self { world_from_model, model_from_bound })
    }

    pub fn world_from_model(&self) -> DAffine3 {
        self.world_from_model
    }

    /// Poses `vertex`, which is element `at` of its accessors.
    pub fn apply(&self, vertex: &mut Vertex, at: u32, influences: &[Influences]) -> Result<()> {
        let DAffine3 { matrix3, translation } = DAffine3::from_mat4(self.blend(at, influences)?);
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = matrix3;
        let handedness = matrix3.determinant().signum();
        let for_normals = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * handedness;

        let unit = |vector: DVec3| vector.normalize_or_zero().as_vec3();
        let Vertex { position, attributes } = vertex;
        *position = (matrix3 * wide(position) + translation).as_vec3().into();
        attributes.normal = unit(for_normals * wide(&attributes.normal)).into();
        let sign = attributes.tangent[3] * handedness as f32;
        attributes.tangent = unit(matrix3 * wide(&attributes.tangent)).extend(sign).into();
        Ok(())
    }

    /// The weights are divided by their sum, since rounding them to bytes seldom leaves it at 1.
    /// A vertex with no weight follows the first joint.
    fn blend(&self, at: u32, influences: &[Influences]) -> Result<DMat4> {
        let (mut sum, mut total) = (DMat4::ZERO, 0.0);
        let pairs =
            |set: &Influences| set.joints.get::<4>(at).into_iter().zip(set.weights.get::<4>(at));
        for (joint, weight) in influences.iter().flat_map(pairs).filter(|&(_, weight)| weight > 0.0)
        {
            let (index, count) = (joint as usize, self.model_from_bound.len());
            let Some(matrix) = self.model_from_bound.get(index) else {
                return Err(Defect::OutOfRange { what: "joint", index, count })
                    .within(|| format!("vertex {at}"));
            };
            sum += *matrix * f64::from(weight);
            total += f64::from(weight);
        }
        Ok(if total > 0.0 { sum / total } else { self.model_from_bound[0] })
    }
}
