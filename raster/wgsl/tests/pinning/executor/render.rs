//! Vertex and fragment shaders: interfaces, variants, derivatives and helper lanes.

use std::array::from_fn;

use twinpass_maths::lanes::{Simd, share};
use twinpass_wgsl::exec::{
    BuiltIn, Interpolation, Kind, LANES, Machine, Options, Outputs, Program, Resource, Role,
    Sampling, Shader, Stage, Variable,
};

use super::compiled;

const VERTEX: &str = "
    struct Out {
        @builtin(position) @invariant place: vec4f,
        @location(3) @interpolate(linear, centroid) shade: f32,
        @location(1) @interpolate(flat) id: vec2i,
    }
    @group(2) @binding(5) var<uniform> light: vec4f;
    @vertex fn vertex(@location(0) place: vec3f, @location(1) normal: vec3f) -> Out {
        return Out(vec4(place.xy * 2, 0, 1), dot(normal, light.xyz), vec2(-1, 1));
    }";

fn used(variable: &Variable) -> Vec<bool> {
    variable.slots.iter().map(Option::is_some).collect()
}

#[test]
fn a_vertex_shader_describes_itself_and_its_variants_need_less() {
    let [all, position, varyings] = [Outputs::All, Outputs::Position, Outputs::Varyings]
        .map(|outputs| compiled(VERTEX, Stage::Vertex, &Options { outputs, ..Options::default() }));
    let [all, position, varyings] = [&all, &position, &varyings].map(Program::interface);

    let at =
        |location, interpolation, sampling| Role::Location { location, interpolation, sampling };
    let outputs: Vec<_> = all.outputs.iter().map(|o| (o.role, o.kind, o.slots.len())).collect();
    let expected = [
        (Role::BuiltIn(BuiltIn::Position), Kind::Float, 4),
        (at(3, Interpolation::Linear, Sampling::Centroid), Kind::Float, 1),
        (at(1, Interpolation::Flat, Sampling::Centre), Kind::Sint, 2),
    ];
    assert_eq!(outputs, expected);
    assert!(all.invariant && !all.discards && !all.has_side_effects && !all.needs_quads);
    assert_eq!((all.bindings[0].group, all.bindings[0].binding), (2, 5));

    assert_eq!((position.outputs.len(), position.bindings.len()), (1, 0));
    assert_eq!(
        position.inputs.iter().map(used).collect::<Vec<_>>(),
        [[true, true, false], [false; 3]]
    );
    assert_eq!((varyings.outputs.len(), varyings.output(BuiltIn::Position)), (2, None));
    assert_eq!(varyings.inputs.iter().map(used).collect::<Vec<_>>(), [[false; 3], [true; 3]]);
}

/// A fragment shader of one float, `x`, whose buffer `log` has a word for each lane.
fn fragment(body: &str) -> Program {
    let source = format!(
        "diagnostic(off, derivative_uniformity);
        @group(0) @binding(0) var<storage, read_write> log: array<u32>;
        @fragment fn fragment(@location(0) x: f32) -> @location(0) f32 {{ {body} }}"
    );
    compiled(&source, Stage::Fragment, &Options::default())
}

/// The kept lanes and the results.
fn shade<'a>(
    machine: &mut Machine<'a>,
    shader: &'a Shader,
    live: u64,
    x: impl Fn(usize) -> f32,
) -> (u64, [f32; LANES]) {
    let interface = shader.interface();
    machine.bind(shader);
    *machine.input(interface.inputs[0].slots[0].unwrap()) = from_fn(|lane| x(lane).to_bits());
    let kept = machine.run(live, 0).unwrap();
    (kept, machine.output(interface.outputs[0].slots[0].unwrap()).map(f32::from_bits))
}

fn square(lane: usize) -> f32 {
    (lane * lane) as f32
}

#[test]
fn every_derivative_is_fine() {
    let across = |lane: usize| square(lane | 1) - square(lane & !1);
    let down = |lane: usize| square(lane | 2) - square(lane & !2);
    let width = |lane| -across(lane) - down(lane);
    let twins: [(_, &dyn Fn(usize) -> f32); 3] =
        [("dpdx", &across), ("dpdy", &down), ("-fwidth", &width)];
    for ((name, twin), control) in twins.iter().flat_map(|t| ["", "Fine", "Coarse"].map(|c| (t, c)))
    {
        let program = fragment(&format!("return {name}{control}(x);"));
        assert!(program.interface().needs_quads);
        for simd in Simd::available() {
            let shader = program.bind(simd, &[], |_| None).unwrap();
            assert_eq!(shade(&mut Machine::new(&shader), &shader, !0, square), (!0, from_fn(twin)));
        }
    }
}

#[test]
fn a_discarded_lane_helps_its_quad_and_writes_nothing() {
    let program = fragment(
        "log[u32(x)] = 1;
        if x % 4 == 1 { discard; }
        log[u32(x)] += 1;
        return dpdx(x * 3);",
    );
    assert!(program.interface().discards && program.interface().has_side_effects);
    let mut words = [0; LANES];
    let log = share(&mut words);
    let shader = program.bind(Simd::best(), &[], |_| Some(Resource::WritableBuffer(log))).unwrap();
    let (kept, slopes) = shade(&mut Machine::new(&shader), &shader, 0b1_0111, |lane| lane as f32);
    assert_eq!((kept, [0, 2, 4].map(|lane| slopes[lane])), (0b1_0101, [3.0; 3]));
    assert_eq!(words[..8], [2, 1, 2, 0, 2, 0, 0, 0]);
}

#[test]
fn a_loop_may_end_by_discarding() {
    let program = fragment("var y = x; while y != 0 { if y < 0 { discard; } y -= 2; } return x;");
    let shader = program.bind(Simd::best(), &[], |_| None).unwrap();
    let (kept, _) = shade(&mut Machine::new(&shader), &shader, !0, |lane| lane as f32);
    assert_eq!(kept, u64::MAX / 3);
}

/// WGSL leaves such a derivative undefined, but it mustn't show what the registers last held.
#[test]
fn a_derivative_in_divergent_flow_depends_only_on_its_own_quad() {
    let program = fragment(
        "if x < 1 { return 0; }
        var y: f32;
        if x < 5 { y = sin(x) * x + cos(x); } else { y = exp(x) / x + tan(x); }
        return dpdx(y);",
    );
    let shader = program.bind(Simd::best(), &[], |_| None).unwrap();
    let mut machine = Machine::new(&shader);
    let quad = [0.0, 2.0, 9.0, 0.0];
    let mut beside = |others: f32| {
        let x = |lane: usize| if lane < 2 { quad[lane] } else { others };
        shade(&mut machine, &shader, !0, x).1[1]
    };
    let alone = beside(0.0);
    assert_eq!([beside(7.0), beside(0.0), beside(3.0)], [alone; 3]);
}

#[test]
fn one_machine_serves_several_shaders() {
    let programs = ["return x + 1;", "return select(x, 2.5, x > 4) * sqrt(x);"].map(fragment);
    let shaders =
        programs.each_ref().map(|program| program.bind(Simd::best(), &[], |_| None).unwrap());
    let mut machine = Machine::new(&shaders[0]);
    let results = [0, 1, 1, 0].map(|turn| shade(&mut machine, &shaders[turn], 8, square).1[3]);
    assert_eq!(results, [10.0, 7.5, 7.5, 10.0]);
}

#[test]
fn fragment_built_ins() {
    let source = "
        struct Out { @builtin(frag_depth) depth: f32, @builtin(sample_mask) mask: u32 }
        @fragment fn fragment(@builtin(front_facing) front: bool) -> Out {
            return Out(0.5, select(1u, 6u, front));
        }";
    let program = compiled(source, Stage::Fragment, &Options::default());
    let (interface, shader) =
        (program.interface(), program.bind(Simd::best(), &[], |_| None).unwrap());
    let mut machine = Machine::new(&shader);
    let front = interface.input(BuiltIn::FrontFacing).unwrap().slots[0].unwrap();
    *machine.input(front) = from_fn(|lane| lane as u32 % 2);
    machine.run(!0, 0).unwrap();
    let output = |built_in| *machine.output(interface.output(built_in).unwrap().slots[0].unwrap());
    assert_eq!(output(BuiltIn::FragDepth), [0.5f32.to_bits(); LANES]);
    assert_eq!(output(BuiltIn::SampleMask), from_fn(|lane| [1, 6][lane % 2]));
}
