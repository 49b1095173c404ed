//! Sampling as the Vulkan specification words it: one channel, one sample at a time, in `f64`.

use crate::wgt::{self, AddressMode, FilterMode, MipmapFilterMode, TextureViewDimension};

pub type Point = [f64; 3];

/// Its width, height and number of pictures, and its texels.
pub type Level = ([u32; 3], Vec<f32>);

pub struct Model<'a> {
    pub dimension: TextureViewDimension,
    pub levels: &'a [Level],
    pub sampler: &'a wgt::SamplerDescriptor<()>,
    /// The first picture to use.
    pub layer: i64,
    pub offset: [i32; 3],
    /// Compared with each texel by `Less`.
    pub reference: Option<f32>,
}

/// For each face of a cube, the directions of its rows, of its columns, and outwards.
const FACES: [[Point; 3]; 6] = [
    [[0., 0., -1.], [0., -1., 0.], [1., 0., 0.]],
    [[0., 0., 1.], [0., -1., 0.], [-1., 0., 0.]],
    [[1., 0., 0.], [0., 0., 1.], [0., 1., 0.]],
    [[1., 0., 0.], [0., 0., -1.], [0., -1., 0.]],
    [[1., 0., 0.], [0., -1., 0.], [0., 0., 1.]],
    [[-1., 0., 0.], [0., -1., 0.], [0., 0., -1.]],
];

impl Model<'_> {
    pub fn sample_gradient(&self, at: Point, steps: [Point; 2], bias: f64) -> f64 {
        let [across, down] = steps.map(|step| self.length_in_texels(at, step));
        let (long, span) = if across > down { (across, steps[0]) } else { (down, steps[1]) };
        let most = self.sampler.anisotropy_clamp.into();
        let aspect = (long / across.min(down).max(1.0)).clamp(1.0, most);
        let (count, lod) = ((aspect - 1.0 / 64.0).ceil(), libm::log2(long / aspect) + bias);
        let place = |index: u32| moved(at, span, (f64::from(index) + 0.5) / count - 0.5);
        (0..count as u32).map(|index| self.sample_level(place(index), lod)).sum::<f64>() / count
    }

    pub fn sample_level(&self, at: Point, lod: f64) -> f64 {
        let lod = lod.clamp(self.sampler.lod_min_clamp.into(), self.sampler.lod_max_clamp.into());
        let filter = if lod > 0.0 { self.sampler.min_filter } else { self.sampler.mag_filter };
        let lod = lod.min((self.levels.len() - 1) as f64);
        let level = |level: f64| {
            let taps = self.taps(at, level as usize, filter);
            taps.iter().map(|(value, weight)| value * weight).sum::<f64>()
        };
        match self.sampler.mipmap_filter {
            MipmapFilterMode::Nearest => level(lod.round()),
            MipmapFilterMode::Linear => {
                level(lod.floor()) * (1.0 - lod.fract()) + level(lod.ceil()) * lod.fract()
            }
        }
    }

    pub fn gather(&self, at: Point) -> [f64; 4] {
        let taps = self.taps(at, 0, FilterMode::Linear);
        [2, 3, 1, 0].map(|corner| taps[corner].0)
    }

    fn is_cube(&self) -> bool {
        self.dimension == TextureViewDimension::CubeArray
    }

    /// By a central difference, on the face that `at` meets.
    fn length_in_texels(&self, at: Point, mut step: Point) -> f64 {
        if self.is_cube() {
            let [before, after] = [-1e-6, 1e-6].map(|by| on_face(face_of(at), moved(at, step, by)));
            step = moved(after, before, -1.0).map(|part| part / 2e-6);
        }
        let texels = [0, 1, 2].map(|axis| step[axis] * f64::from(self.levels[0].0[axis]));
        dot(texels, texels).sqrt()
    }

    /// The value and the weight of each of the eight texels around `at`, in reading order.
    fn taps(&self, at: Point, level: usize, filter: FilterMode) -> [(f64, f64); 8] {
        let (size, face) = (self.levels[level].0, face_of(at));
        let at = if self.is_cube() { on_face(face, at) } else { at };
        std::array::from_fn(|corner| {
            let (mut texel, mut weight) = ([0; 3], 1.0);
            for axis in 0..3 {
                let is_flat = axis == 2 && self.dimension != TextureViewDimension::D3;
                let blends = filter == FilterMode::Linear && !is_flat;
                let position = at[axis] * f64::from(size[axis]) + f64::from(self.offset[axis]);
                let position = if blends { position - 0.5 } else { position.floor() };
                let (second, share) = (corner >> axis & 1, position - position.floor());
                texel[axis] = position.floor() as i64 + second as i64;
                weight *= [1.0 - share, share][second];
            }
            let value = if self.is_cube() {
                self.on_cube(level, face, [texel[0], texel[1]])
            } else {
                self.wrapped(level, texel)
            };
            (value, weight)
        })
    }

    fn wrapped(&self, level: usize, texel: [i64; 3]) -> f64 {
        let wgt::SamplerDescriptor { address_mode_u, address_mode_v, address_mode_w, .. } =
            *self.sampler;
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let (index, size) = (texel[axis], i64::from(self.levels[level].0[axis]));
            let is_flipped = index.div_euclid(size) % 2 != 0;
            match [address_mode_u, address_mode_v, address_mode_w][axis] {
                AddressMode::ClampToEdge => index.clamp(0, size - 1),
                AddressMode::MirrorRepeat if is_flipped => size - 1 - index.rem_euclid(size),
                _ => index.rem_euclid(size),
            }
        });
        let is_volume = self.dimension == TextureViewDimension::D3;
        self.texel(level, [x, y, if is_volume { z } else { self.layer }])
    }

    fn on_cube(&self, level: usize, face: usize, [x, y]: [i64; 2]) -> f64 {
        let side = i64::from(self.levels[level].0[0]);
        let [near_x, near_y] = [x, y].map(|index| index.clamp(0, side - 1));
        if x != near_x && y != near_y {
            let meeting = [[x, near_y], [near_x, y], [near_x, near_y]];
            return meeting.iter().map(|&at| self.on_cube(level, face, at)).sum::<f64>() / 3.0;
        }
        // A texel beyond an edge is found by a ray that passes just outside that edge.
        let [along, down, out] = FACES[face];
        let [s, t] = [x, y].map(|it| ((2 * it + 1) as f64 / side as f64 - 1.0).clamp(-1.01, 1.01));
        let ray = moved(moved(out, along, s), down, t);
        let [x, y, _] = on_face(face_of(ray), ray).map(|part| (part * side as f64) as i64);
        self.texel(level, [x, y, self.layer + face_of(ray) as i64])
    }

    fn texel(&self, level: usize, [x, y, picture]: [i64; 3]) -> f64 {
        let ([width, height, _], texels) = &self.levels[level];
        let stored = texels[((picture * i64::from(*height) + y) * i64::from(*width) + x) as usize];
        self.reference.map_or(stored.into(), |reference| (reference < stored).into())
    }
}

fn face_of(direction: Point) -> usize {
    let outwards = |face: usize| dot(FACES[face][2], direction);
    (0..6).max_by(|&a, &b| outwards(a).total_cmp(&outwards(b))).unwrap()
}

fn on_face(face: usize, direction: Point) -> Point {
    let [along, down, out] = FACES[face].map(|axis| dot(axis, direction));
    [along / out * 0.5 + 0.5, down / out * 0.5 + 0.5, 0.0]
}

fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub fn moved(from: Point, step: Point, by: f64) -> Point {
    [0, 1, 2].map(|axis| from[axis] + step[axis] * by)
}
