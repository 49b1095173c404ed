//! Makes a split copy as a generator would, and scores a division against the truth. The root
//! package's tests of the Sniper share this file.

use glam::{DAffine3, DQuat, DVec3, Vec3};
use twinpass_scene::{Bounds, Object};
use twinpass_studio::divide::{Division, Mismatch, Soup, divide};

/// Triangles that know their parts.
#[derive(Clone, Default)]
pub struct Parted {
    pub soup: Soup,
    pub parts: Vec<u32>,
}

impl Parted {
    pub fn add_mesh(
        &mut self,
        part: u32,
        positions: &[[f32; 3]],
        indices: &[u32],
        place: DAffine3,
    ) {
        let first = self.soup.positions.len() as u32;
        let placed = |&it| place.transform_point3(Vec3::from(it).as_dvec3()).as_vec3();
        self.soup.positions.extend(positions.iter().map(placed));
        self.soup.triangles.extend(indices.as_chunks().0.iter().map(|it| it.map(|it| first + it)));
        self.parts.resize(self.soup.triangles.len(), part);
    }

    pub fn add_object(&mut self, part: u32, Object { mesh, world_from_model, .. }: &Object) {
        self.add_mesh(part, &mesh.positions, &mesh.indices, *world_from_model);
    }

    pub fn triangles(&self) -> impl Iterator<Item = (u32, [Vec3; 3])> {
        let corners = |triangle: &[u32; 3]| triangle.map(|it| self.soup.positions[it as usize]);
        self.parts.iter().copied().zip(self.soup.triangles.iter().map(corners))
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.soup.positions.iter().map(|it| it.as_dvec3()))
    }

    pub fn length(&self) -> f64 {
        2.0 * self.bounds().half_size().max_element()
    }

    pub fn moved(&self, place: DAffine3) -> Self {
        self.warped(|it| place.transform_point3(it.as_dvec3()).as_vec3())
    }

    pub fn warped(&self, warp: impl Fn(Vec3) -> Vec3) -> Self {
        let mut warped = self.clone();
        warped.soup.positions.iter_mut().for_each(|it| *it = warp(*it));
        warped
    }

    /// Each vertex, moved along each axis by up to `share` of the length. Seams stay closed.
    pub fn noisy(&self, share: f64, seed: u64) -> Self {
        let reach = share * self.length();
        self.warped(|position| {
            let stir = |state: u64, it: f32| Dice(state ^ u64::from(it.to_bits())).bits();
            let mut dice = Dice(position.to_array().into_iter().fold(seed, stir));
            position + (dice.vector() * reach).as_vec3()
        })
    }

    /// Divides this by a copy of `split`, which lies on it, once that is noisy and posed at random.
    pub fn divided_by(&self, split: &Self, noise_share: f64, seed: u64) -> Result<Score, Mismatch> {
        let pose = Dice(seed).pose(self.length());
        let split = split.noisy(noise_share, seed).moved(pose);
        Ok(self.score(divide(&self.soup, &split.soup, &split.parts)?, pose))
    }

    fn score(&self, division: Division, split_from_painted: DAffine3) -> Score {
        let (mut right, mut all) = (0.0, 0.0);
        for ((part, [a, b, c]), &found) in self.triangles().zip(&division.parts) {
            let area = f64::from((b - a).cross(c - a).length());
            all += area;
            right += if part == found { area } else { 0.0 };
        }
        let round_trip = division.painted_from_split * split_from_painted;
        let strays = self.bounds().corners().map(|it| round_trip.transform_point3(it).distance(it));
        let stray_share = strays.into_iter().fold(0.0, f64::max) / self.length();
        Score { division, right_share: right / all, stray_share }
    }
}

/// A division, against the truth.
pub struct Score {
    pub division: Division,
    /// Of the area, how much has the right part.
    pub right_share: f64,
    /// The farthest that the pose found puts a corner of the bounds from its true place, as a share
    /// of the length.
    pub stray_share: f64,
}

impl Score {
    /// Holds it to the studio's promise, and prints the figures.
    #[track_caller]
    pub fn assert_good(&self, name: &str) {
        let Self { division: Division { median_share, .. }, right_share, stray_share } = *self;
        let [median, right, stray] = [median_share, right_share, stray_share].map(|it| it * 100.0);
        let figures = format!("{name}: median {median:.4}%, right {right:.3}%, astray {stray:.4}%");
        println!("{figures}");
        assert!(median <= 0.1 && right >= 99.0 && stray <= 1.0, "{figures}");
    }
}

/// SplitMix64.
pub struct Dice(pub u64);

impl Dice {
    /// Any rotation, a scale from 0.01 to 100, and a shift of up to five times `length`.
    pub fn pose(&mut self, length: f64) -> DAffine3 {
        let mut draws =
            std::iter::repeat_with(|| DQuat::from_vec4(self.vector().extend(self.signed())));
        let rotation = draws.find(|it| it.length() <= 1.0).unwrap().normalize();
        let factor = 1.0 + 99.0 * self.signed().abs();
        let scale = if self.signed() < 0.0 { factor.recip() } else { factor };
        let shift = self.vector() * 5.0 * length * scale;
        DAffine3::from_scale_rotation_translation(DVec3::splat(scale), rotation, shift)
    }

    fn vector(&mut self) -> DVec3 {
        DVec3::new(self.signed(), self.signed(), self.signed())
    }

    /// From -1 to 1.
    fn signed(&mut self) -> f64 {
        self.bits() as i64 as f64 / i64::MAX as f64
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }
}
