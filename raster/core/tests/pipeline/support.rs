//! One program that can stand for any, and a way to run it on every path.

use std::ops::Range;

use proptest::test_runner::{Config, RngSeed};
use twinpass_maths::format::Format;
use twinpass_maths::lanes::{Mask, Simd};
use twinpass_maths::vector::{Vec4, vec4};
use twinpass_raster::{
    Draw, Field, Fragment, Image, Interface, Lane, Program, Rasterizer, Rules, State, Target,
    Targets,
};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() }
}

/// A clip position, a colour that is interpolated, and a number that is not.
pub type Vertex = [f32; 9];

/// What an instance adds to each clip position and to each flat number.
pub type Instance = [f32; 5];

/// Writes the colour; its derivatives, the flat number and the facing; and the position.
pub struct Painter<'a> {
    vertices: &'a [Vertex],
    instances: &'a [Instance],
    cut_below: Option<f32>,
}

impl Program for Painter<'_> {
    fn interface(&self) -> Interface {
        Interface { perspective: 4, flat: 1, discards: self.cut_below.is_some() }
    }

    #[inline(always)]
    fn position<F: Lane>(&self, vertex: twinpass_raster::Vertex<F>) -> Vec4<F> {
        let [x, y, z, w, ..] = F::fetch(self.vertices, vertex.index);
        if self.instances.is_empty() {
            return vec4(x, y, z, w);
        }
        let shift = Field::<4>::whole(self.instances).broadcast::<F::Stored>(vertex.instance);
        vec4(x, y, z, w) + Vec4::from(F::floats(shift))
    }

    #[inline(always)]
    fn varyings<F: Lane>(&self, vertex: twinpass_raster::Vertex<F>, varyings: &mut [F]) {
        varyings.copy_from_slice(&F::fetch(self.vertices, vertex.index)[4..]);
        if !self.instances.is_empty() {
            let number = Field::new(self.instances, 16).broadcast::<F::Stored>(vertex.instance);
            varyings[4] = varyings[4] + F::floats::<1>(number)[0];
        }
    }

    #[inline(always)]
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>, colours: &mut [Vec4<F>]) -> F::Mask {
        let &[red, green, blue, alpha, flat] = fragment.varyings else { unreachable!() };
        let [across, down] = red.derivatives();
        let facing = F::select(fragment.front_facing, F::splat(1.0), F::splat(-1.0));
        let all =
            [vec4(red, green, blue, alpha), vec4(across, down, flat, facing), fragment.position];
        colours.copy_from_slice(&all[..colours.len()]);
        !alpha.lt(F::splat(self.cut_below.unwrap_or(0.0)))
    }

    /// Under a flat number below −1,000, dim green drops the first sample and dim blue the last.
    #[inline(always)]
    fn samples<F: Lane>(&self, fragment: &Fragment<F>) -> [F::Mask; 4] {
        let (all, least) = (F::Mask::splat(true), F::splat(-1000.0));
        let thins = fragment.varyings[4].lt(least);
        let kept = |part: F| !(thins & part.lt(F::splat(0.5)));
        [kept(fragment.varyings[1]), all, all, kept(fragment.varyings[2])]
    }
}

#[derive(Clone, Debug)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// The buffer, and those of it that are drawn. If there is none, one is drawn where it is.
    pub instances: Option<(Vec<Instance>, Range<u32>)>,
    pub state: State,
    pub cut_below: Option<f32>,
}

/// A pass, as data. Depth is cleared to `depth`, and colours to zero.
#[derive(Clone, Debug)]
pub struct Pass {
    pub size: [u32; 2],
    pub rules: Rules,
    pub depth: Option<f32>,
    pub colours: Vec<Format>,
    pub meshes: Vec<Mesh>,
}

impl Pass {
    /// Draws a list of triangles into three float targets and depth.
    pub fn new(size: [u32; 2], vertices: impl IntoIterator<Item = Vertex>) -> Self {
        let vertices = Vec::from_iter(vertices);
        let indices = (0..vertices.len() as u32).collect();
        let meshes = vec![Mesh {
            vertices,
            indices,
            instances: None,
            state: State::new(size),
            cut_below: None,
        }];
        Self {
            size,
            rules: Rules::default(),
            depth: Some(0.0),
            colours: vec![Format::Rgba32Float; 3],
            meshes,
        }
    }

    pub fn state(&mut self) -> &mut State {
        &mut self.meshes[0].state
    }

    /// The colour targets, then depth.
    pub fn run(&self, simd: Simd) -> Vec<Image> {
        let mut colours: Vec<_> =
            self.colours.iter().map(|&it| Image::new(it, self.size)).collect();
        let mut depth = self.depth.map(|_| Image::new(Format::Depth32Float, self.size));
        let targets = Targets {
            depth: depth
                .as_mut()
                .map(|image| Target { image, clear: self.depth.map(|it| [it.to_bits(); 4]) }),
            colours: colours
                .iter_mut()
                .map(|image| Target { image, clear: Some([0; 4]) })
                .collect(),
        };
        let draws =
            self.meshes.iter().map(|Mesh { vertices, indices, instances, state, cut_below }| {
                let (instances, drawn) =
                    instances.as_ref().map_or((&[][..], 0..1), |(all, drawn)| (all, drawn.clone()));
                let program = Painter { vertices, instances, cut_below: *cut_below };
                Draw { program, indices, instances: drawn, state: *state }
            });
        Rasterizer::new(simd, self.rules).draw(targets, &draws.collect::<Vec<_>>());
        colours.into_iter().chain(depth).collect()
    }

    /// What the plain path draws, once every other has been seen to draw the same.
    #[track_caller]
    pub fn check(&self) -> Vec<Image> {
        let plain = self.run(Simd::Scalar);
        for simd in Simd::available().skip(1) {
            assert_same(&plain, &self.run(simd), &simd.to_string());
        }
        plain
    }
}

/// A NaN's sign and payload are the CPU's own, so any NaN equals any other.
#[track_caller]
pub fn assert_same(expected: &[Image], actual: &[Image], what: &str) {
    for (target, (expected, actual)) in expected.iter().zip(actual).enumerate() {
        let is_nan =
            |word: u32| expected.format() == Format::Rgba32Float && f32::from_bits(word).is_nan();
        let pairs = expected.to_rows().into_iter().zip(actual.to_rows());
        let first = pairs.enumerate().find(|&(_, (a, b))| a != b && !(is_nan(a) && is_nan(b)));
        assert_eq!(first, None, "{what} differs in target {target}, {expected:?}");
    }
}

/// A white vertex at this place in a picture of this size.
pub fn at([width, height]: [u32; 2], [x, y]: [f32; 2], depth: f32, w: f32) -> Vertex {
    let [x, y] = [x / width as f32 * 2.0 - 1.0, 1.0 - y / height as f32 * 2.0];
    [x * w, y * w, depth * w, w, 1.0, 1.0, 1.0, 1.0, 0.0]
}

/// A triangle over the whole picture, of one depth and colour.
pub fn wall(depth: f32, [red, green, blue, alpha]: [f32; 4]) -> [Vertex; 3] {
    [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]]
        .map(|[x, y]| [x, y, depth, 1.0, red, green, blue, alpha, 0.0])
}

pub fn floats(image: &Image, pixel: [u32; 2]) -> [f32; 4] {
    image.texel(pixel).map(f32::from_bits)
}

pub fn pixels([width, height]: [u32; 2]) -> impl Iterator<Item = [u32; 2]> {
    (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
}
