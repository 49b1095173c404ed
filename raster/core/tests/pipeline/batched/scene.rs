//! A pass as data, and a machine that shades it as [`Painter`](crate::support::Painter) does.

use std::array::from_fn;

use twinpass_maths::format::Format;
use twinpass_maths::lanes::Simd;
use twinpass_raster::batched::{
    Draw, Fault, Fragments, Indices, Interface, LANES, Lanes, Machine, Multisample, Outputs, Place,
    Primitives, Rasterizer, Stopped, Target, Targets, Texels, Topology, Varyings, Vertices, Wanted,
};
use twinpass_raster::{Rules, State, Stencil};

use crate::agreement::on_threads;
use crate::support::{Mesh, Pass, Vertex};

/// Depth is cleared to `depth`, and the rest to zero.
#[derive(Clone, Debug)]
pub struct Scene {
    pub size: [u32; 2],
    pub rules: Rules,
    pub samples: u32,
    pub depth: Option<(Format, u32)>,
    pub colours: Vec<Option<Format>>,
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug)]
pub struct Part {
    pub mesh: Mesh,
    /// All but its indices and its state, which are the mesh's.
    pub draw: Draw<'static>,
    /// How far each instance lies to the right of the one before, in clip space.
    pub spacing: f32,
    /// A shader that meets a flat varying of at least this fails.
    pub fails_from: f32,
}

/// What a scene leaves. Each picture is in reading order, one sample after another.
#[derive(Debug, Default, PartialEq)]
pub struct Picture {
    /// The colour; its derivatives, the flat number and the facing; the position; and the sample
    /// index and mask.
    pub colours: Vec<Vec<u32>>,
    /// The mean of the first colour's samples.
    pub resolved: Vec<u32>,
    pub depth: Vec<u32>,
    pub stencil: Vec<u32>,
    pub passed: Vec<u64>,
    /// Every invocation of a shader that has side effects, in order.
    pub log: Vec<Place>,
}

impl From<Pass> for Scene {
    fn from(Pass { size, rules, depth, colours, meshes }: Pass) -> Self {
        let part = |mesh: Mesh| {
            let varyings = Varyings { count: 5, flat: 1 << 4, ..Varyings::default() };
            let discards = mesh.cut_below.is_some();
            let draw = Draw {
                primitives: Primitives {
                    topology: Topology::TriangleList,
                    indices: Indices::Count(0),
                    base_vertex: 0,
                    first_instance: 0,
                    instances: 1,
                },
                interface: Interface { varyings, discards, ..Interface::default() },
                state: mesh.state,
                clip_depth: true,
                stencil: Stencil::default(),
                multisample: Multisample::default(),
                counted: false,
            };
            Part { mesh, draw, spacing: 0.0, fails_from: f32::INFINITY }
        };
        Self {
            size,
            rules,
            samples: 1,
            depth: depth.map(|clear| (Format::Depth32Float, clear.to_bits())),
            colours: colours.into_iter().map(Some).collect(),
            parts: meshes.into_iter().map(part).collect(),
        }
    }
}

impl Scene {
    /// Draws some vertices into four float targets, depth and stencil.
    pub fn new(
        size: [u32; 2],
        topology: Topology,
        vertices: impl IntoIterator<Item = Vertex>,
    ) -> Self {
        let mut scene = Self::from(Pass::new(size, vertices));
        scene.colours.push(Some(Format::Rgba32Float));
        scene.draw().primitives.topology = topology;
        scene
    }

    pub fn draw(&mut self) -> &mut Draw<'static> {
        &mut self.parts[0].draw
    }

    pub fn state(&mut self) -> &mut State {
        &mut self.parts[0].mesh.state
    }

    pub fn run(&self, simd: Simd, threads: usize) -> Result<Picture, Stopped> {
        let pixels = (self.size[0] * self.size[1]) as usize;
        let garbage = |format: Option<Format>, samples: u32| {
            vec![0xdead; pixels * samples as usize * format.map_or(0, Format::words)]
        };
        let mut picture = Picture {
            colours: self.colours.iter().map(|&format| garbage(format, self.samples)).collect(),
            resolved: garbage(self.colours.first().copied().flatten(), 1),
            depth: garbage(self.depth.map(|it| it.0), self.samples),
            stencil: garbage(Some(Format::Stencil8), self.samples),
            ..Picture::default()
        };
        let target = |format, words, clear, resolve| Target {
            format,
            texels: Texels::Stored(words),
            clear: Some([clear; 4]),
            resolve,
        };
        let mut resolve = Some(&mut picture.resolved[..]);
        let colours = self.colours.iter().zip(&mut picture.colours).map(|(&format, words)| {
            let resolve = resolve.take();
            format.map(|format| target(format, words, 0, resolve))
        });
        let targets = Targets {
            size: self.size,
            samples: self.samples,
            colours: colours.collect(),
            depth: self
                .depth
                .map(|(format, clear)| target(format, &mut picture.depth, clear, None)),
            stencil: Some(target(Format::Stencil8, &mut picture.stencil, 0, None)),
        };
        let draws = self.parts.iter().map(|Part { mesh, draw, .. }| {
            let primitives = Primitives { indices: Indices::U32(&mesh.indices), ..draw.primitives };
            Draw { primitives, state: mesh.state, ..*draw }
        });
        let mut machines: Vec<_> = (0..threads).map(|_| Interpreter(&self.parts, vec![])).collect();
        let mut borrowed: Vec<_> = machines.iter_mut().map(|it| it as &mut dyn Machine).collect();
        let draws: Vec<_> = draws.collect();
        picture.passed = on_threads(threads, || {
            Rasterizer::new(simd, self.rules).draw(targets, &draws, &mut borrowed)
        })?;
        picture.log = machines.into_iter().flat_map(|machine| machine.1).collect();

        // A NaN's sign and payload are the CPU's own.
        let floats = self.colours.iter().zip(&mut picture.colours);
        let floats = floats.filter(|(format, _)| **format == Some(Format::Rgba32Float));
        for word in floats.flat_map(|(_, words)| words).chain(&mut picture.resolved) {
            *word = if f32::from_bits(*word).is_nan() { u32::MAX } else { *word };
        }
        Ok(picture)
    }

    /// What the scalar path draws, once every other has been seen to draw the same.
    #[track_caller]
    pub fn check(&self) -> Picture {
        let plain = self.run(Simd::Scalar, 1).unwrap();
        for (simd, threads) in Simd::available().skip(1).zip([3, 1, 2].into_iter().cycle()) {
            assert!(
                self.run(simd, threads).unwrap() == plain,
                "{simd} differs on {threads} threads"
            );
        }
        plain
    }
}

impl Picture {
    /// Each texel of a float target.
    pub fn texels(&self, target: usize) -> Vec<[f32; 4]> {
        bytemuck::pod_collect_to_vec(&self.colours[target])
    }
}

struct Interpreter<'a>(&'a [Part], Vec<Place>);

impl Interpreter<'_> {
    /// Logs the `live` lanes, and fails at the first that should.
    fn visit(
        &mut self,
        logged: bool,
        live: u64,
        place: impl Fn(usize) -> (Place, bool),
    ) -> Result<(), Fault> {
        for (place, fails) in (0..LANES).filter(|lane| live >> lane & 1 != 0).map(place) {
            self.1.extend(logged.then_some(place));
            if fails {
                return Err(Fault { place, error: "as planned".into() });
            }
        }
        Ok(())
    }
}

impl Machine for Interpreter<'_> {
    fn shade_vertices(
        &mut self,
        draw: usize,
        batch: &Vertices,
        wanted: Wanted,
        outputs: &mut [Lanes],
    ) -> Result<(), Fault> {
        let Part { mesh, draw, spacing, .. } = &self.0[draw];
        for lane in 0..LANES {
            let mut vertex =
                mesh.vertices.get(batch.index[lane] as usize).copied().unwrap_or_default();
            if batch.instance[lane] > 0 {
                vertex[0] += batch.instance[lane] as f32 * spacing * vertex[3];
            }
            let skipped = if wanted == Wanted::Varyings { 4 } else { 0 };
            for (output, value) in outputs.iter_mut().zip(&vertex[skipped..]) {
                output[lane] = value.to_bits();
            }
        }
        self.visit(draw.interface.vertex_effects, batch.live, |lane| {
            let (index, instance) = (batch.index[lane], batch.instance[lane]);
            (Place::Vertex { index, instance }, index == 0xbad_0bad)
        })
    }

    fn shade_fragments(
        &mut self,
        draw: usize,
        batch: &Fragments,
        outputs: &mut Outputs,
    ) -> Result<u64, Fault> {
        let (Part { mesh, draw, fails_from, .. }, mut kept) = (&self.0[draw], 0);
        let varying = |index: usize, lane: usize| f32::from_bits(batch.varyings[index][lane]);
        for lane in 0..LANES {
            let [red, green, blue, alpha, flat] = from_fn(|index| varying(index, lane));
            let [across, down] =
                [1, 2].map(|step| varying(0, lane | step) - varying(0, lane & !step));
            let colours = [
                [red, green, blue, alpha],
                [across, down, flat, if batch.front_facing[lane] == 1 { 1.0 } else { -1.0 }],
                from_fn(|part| f32::from_bits(batch.position[part][lane])),
                [batch.sample_index[lane] as f32, batch.sample_mask[lane] as f32, 0.0, 1.0],
            ];
            let rows = outputs.colours.as_flattened_mut();
            rows.iter_mut()
                .zip(colours.as_flattened())
                .for_each(|(row, it)| row[lane] = it.to_bits());
            (outputs.depth[lane], outputs.sample_mask[lane]) =
                (green.to_bits(), (blue * 16.0) as u32);
            kept |= u64::from(!mesh.cut_below.is_some_and(|least| alpha < least)) << lane;
        }
        self.visit(draw.interface.fragment_effects, batch.live, |lane| {
            (Place::Pixel(batch.pixel(lane)), varying(4, lane) >= *fails_from)
        })?;
        Ok(kept)
    }
}
