//! Tracing changes no result, and shows what one invocation really stored.

use std::collections::BTreeSet;

use twinpass_maths::lanes::Simd;
use twinpass_wgsl::exec::{Happening, Machine, Options, Stage};

use super::generator::{WORKGROUP_SIZE, generate};
use super::{compiled, dispatch};
use crate::driver::Random;

fn tracing(trace: bool) -> Options {
    Options { trace, ..Options::default() }
}

#[test]
fn generated_programs_give_the_same_bits_when_traced() {
    for seed in 0..8 {
        let (source, random) = (generate(seed, &mut BTreeSet::new()), &mut Random(seed));
        let invocations = WORKGROUP_SIZE as usize;
        let mut floats = |count| (0..12 * count).map(|_| random.signed().to_bits()).collect();
        let initial = [floats(invocations), floats(1), vec![0; 8 * invocations]];
        let [plain, traced] = [false, true].map(|trace| {
            let (program, mut buffers) =
                (compiled(&source, Stage::Compute, &tracing(trace)), initial.clone());
            dispatch(&program, Simd::best(), &mut buffers, [1; 3]).unwrap();
            buffers
        });
        assert!(plain == traced && plain != initial, "seed {seed}:\n{source}");
    }
}

#[test]
fn a_lane_is_shown_its_own_way_and_nothing_after_its_discard() {
    let source =
        "@fragment fn fragment(@location(0) @interpolate(flat) x: i32) -> @location(0) f32 {
        var m = mat2x2(1.0, 2.0, 3.0, 4.0);
        switch x {
            case 1: { m = m * 2.0; }
            case 2: { discard; }
            default: { loop { m[x][1] += 1.0; continuing { break if m[x].y > 3.0; } } }
        }
        return m[0].y;
    }";
    let traces = |trace| {
        let program = compiled(source, Stage::Fragment, &tracing(trace));
        let shader = program.bind(Simd::best(), &[], |_| None).unwrap();
        let mut machine = Machine::new(&shader);
        machine.input(program.interface().inputs[0].slots[0].unwrap())[61..]
            .copy_from_slice(&[0, 1, 2]);
        [61, 62, 63].map(|lane| {
            let events = machine.trace(lane).unwrap().first.into_iter();
            let events = events.filter(|it| it.site.happening != Happening::Argument);
            events.map(|it| format!("{} {}", it.name(), it.value())).collect::<Vec<_>>().join("; ")
        })
    };
    let expected = [
        "selector 0; m[0].y 3.0; condition false; m[0].y 4.0; condition true; result 4.0",
        "selector 1; m ((2.0, 4.0), (6.0, 8.0)); result 4.0",
        "selector 2; discard ",
    ];
    assert_eq!(traces(true), expected);
    assert_eq!(traces(false), [""; 3]);
}
