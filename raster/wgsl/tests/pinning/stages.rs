//! Runs one WGSL function on many inputs, in each shader stage.

use twinpass_maths::vector::Vec4;

use crate::driver::{Draw, Driver, FULL_SCREEN, PIXELS, Pixel, Random, SIDE, difference, pinned};
use crate::executor::run_everywhere;

/// Each stage has its own source of the barriers' zero, and its own path through the driver.
pub const STAGES: [Stage; 3] = [Stage::Vertex, Stage::Fragment, Stage::Compute];

pub type Operand = Vec4<f32>;

#[derive(Clone, Copy, Debug)]
pub enum Stage {
    Vertex,
    Fragment,
    Compute,
}

/// Asserts that `declarations`, which define `evaluate(a, b, c, d)` on `vec4f`s, compute `twin`
/// on the executor, and in every stage once pinned.
#[track_caller]
pub fn check(declarations: &str, twin: impl Fn([Operand; 4]) -> Operand) {
    let mut buffers = [bytemuck::pod_collect_to_vec(&inputs()), vec![0; 4 * PIXELS]];
    run_everywhere(&Stage::Compute.source(declarations), &mut buffers, [SIDE, 1, 1]);
    assert_eq!(mismatch(buffers[1].as_chunks().0, &twin), None, "executor: {declarations}");

    for stage in STAGES {
        let module = pinned(&stage.source(declarations), &[]);
        if let Some(driver) = Driver::get() {
            assert_eq!(stage.compare(driver, module, &twin), None, "{stage:?}: {declarations}");
        }
    }
}

/// Declares an `evaluate` that returns `expression`.
pub fn returning(expression: &str) -> String {
    format!(
        "fn evaluate(a: vec4f, b: vec4f, c: vec4f, d: vec4f) -> vec4f {{ return {expression}; }}"
    )
}

impl Stage {
    pub fn source(self, declarations: &str) -> String {
        let entry_points = match self {
            Self::Vertex => {
                "
                struct Point {
                    @builtin(position) place: vec4f,
                    @location(0) @interpolate(flat) bits: vec4u,
                }
                @vertex fn vertex(@builtin(vertex_index) index: u32) -> Point {
                    let centre = (vec2f(vec2(index % SIDE, index / SIDE)) + 0.5) / SIDE;
                    return Point(vec4(centre.x * 2 - 1, 1 - centre.y * 2, 0.5, 1), at(index));
                }
                @fragment fn fragment(point: Point) -> @location(0) vec4u { return point.bits; }"
            }
            Self::Fragment => &format!(
                "@fragment fn fragment(@builtin(position) place: vec4f) -> @location(0) vec4u {{
                    return at(u32(place.y) * SIDE + u32(place.x));
                }}
                {FULL_SCREEN}"
            ),
            Self::Compute => {
                "
                @group(0) @binding(1) var<storage, read_write> results: array<vec4u>;
                @compute @workgroup_size(SIDE)
                fn compute(@builtin(global_invocation_id) id: vec3u) {
                    results[id.x] = at(id.x);
                }"
            }
        };
        format!(
            "const SIDE = {SIDE};
            @group(0) @binding(0) var<storage> inputs: array<mat4x4f>;
            fn at(index: u32) -> vec4u {{
                let input = inputs[index];
                return bitcast<vec4u>(evaluate(input[0], input[1], input[2], input[3]));
            }}
            {declarations}
            {entry_points}"
        )
    }

    /// How a module made from [`source`](Self::source) differs from `twin`, if it does.
    pub fn compare(
        self,
        driver: &Driver,
        module: naga::Module,
        twin: impl Fn([Operand; 4]) -> Operand,
    ) -> Option<String> {
        mismatch(&self.run(driver, module, &inputs()), twin)
    }

    fn run(self, driver: &Driver, module: naga::Module, inputs: &[[[f32; 4]; 4]]) -> Vec<Pixel> {
        let inputs = driver.buffer(inputs);
        match self {
            Self::Vertex => {
                let (topology, vertices) = (wgpu::PrimitiveTopology::PointList, PIXELS as u32);
                driver.draw(module, &[inputs], &Draw { topology, vertices, ..Draw::default() })
            }
            Self::Fragment => driver.draw(module, &[inputs], &Draw::default()),
            Self::Compute => driver.compute(module, &[inputs, driver.buffer(&[[0u32; 4]; PIXELS])]),
        }
    }
}

/// How the results for [`inputs`] differ from `twin`'s, if they do.
fn mismatch(found: &[Pixel], twin: impl Fn([Operand; 4]) -> Operand) -> Option<String> {
    let inputs = inputs();
    let expected = inputs.iter().map(|input| twin(input.map(Vec4::from)).to_array());
    let (first, report) = difference(found, &expected.collect::<Vec<_>>())?;
    Some(format!("{report}, given {:?}", inputs[first]))
}

/// A quarter each of: values near one, values of many sizes, edge values, and a mixture. None is
/// so far from one that the tests make a denormal of it.
fn inputs() -> Vec<[[f32; 4]; 4]> {
    const EDGES: [f32; 12] =
        [0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 126.0, 128.0, 65520.0, 3e9, f32::INFINITY, f32::NAN];
    let mut random = Random(1);
    let mut value = |index: usize| {
        let (signed, choice) = (random.signed(), random.word() as usize);
        match if index % 4 == 3 { choice / 1024 % 3 } else { index % 4 } {
            0 => signed * 1.5,
            1 => signed * (1 << (choice % 24)) as f32 / 1024.0,
            _ => EDGES[choice % EDGES.len()].copysign(signed),
        }
    };
    (0..PIXELS).map(|index| [[(); 4]; 4].map(|operand| operand.map(|()| value(index)))).collect()
}
