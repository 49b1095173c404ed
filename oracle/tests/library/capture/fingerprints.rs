//! Each change to a frame shows in the fingerprints of the passes that it touches, and no others.

use rstest::rstest;
use twinpass_device::tape::Place;

use super::frame::WGSL;
use super::{Frame, frozen};

fn changes(new: &Frame) -> Vec<String> {
    let mut changes = Vec::new();
    for (old, new) in frozen(&Frame::default()).iter().zip(frozen(new)) {
        let (name, old, new) = (&old.name, old.fingerprint(), new.fingerprint());
        let uploads = new.uploads.iter().filter(|it| !old.uploads.contains(it));
        let parts = [("shader", old.shader != new.shader), ("state", old.state != new.state)];
        let parts = parts.into_iter().filter_map(|(part, changed)| changed.then_some(part));
        changes.extend(parts.chain(uploads.map(|it| &*it.0)).map(|part| format!("{name}: {part}")));
    }
    changes
}

fn edited(from: &str, to: &str) -> Frame {
    assert!(WGSL.contains(from), "{from}");
    Frame { wgsl: WGSL.replace(from, to), ..Frame::default() }
}

/// It takes the first number of a type, a constant, a variable and a function.
const UNRELATED: &str = "const FIRST = array(vec2(1u), vec2(2u)); var<private> first = FIRST;
    fn unused() -> vec2u { return first[1]; } struct Object";

#[rstest]
#[case::nothing(Frame::default(), &[])]
#[case::comments(edited(";\n", "; // So.\r\n\n"), &[])]
#[case::renaming(edited("lit(", "sunlit("), &[])]
#[case::unreached_code(edited("struct Object", UNRELATED), &[])]
#[case::called_function(edited("at / 2", "at / 3"), &["shade: shader"])]
#[case::constant(edited("0.5, 0.25", "0.5, 0.26"), &["shade: shader"])]
#[case::overridden(Frame { gain: 0.5, ..Frame::default() }, &["shade: shader"])]
#[case::compute(edited("2.1", "2.2"), &["compute: shader"])]
#[case::shared_stage(edited("corner.xy * 3", "corner.yx * 3"),
    &["shadow #2: shader", "base: shader", "shade: shader"])]
#[case::unlabelled_buffer(Frame { spread: 0.8, ..Frame::default() }, &["compute: spread"])]
#[case::one_range_of_a_buffer(Frame { alpha: 0.6, ..Frame::default() }, &["shade: objects"])]
#[case::texture(Frame { paint: 9, ..Frame::default() }, &["shade: paint"])]
#[case::immediates(Frame { glow: 0.25, ..Frame::default() }, &["shade: immediates"])]
#[case::sampler(Frame { anisotropy: 4, ..Frame::default() }, &["shade: state"])]
#[case::blending(Frame { blend: None, ..Frame::default() }, &["shade: state"])]
#[case::scissor(Frame { scissor_width: 12, ..Frame::default() }, &["base: state"])]
#[case::indirect_draw(edited("3u, 1u, 0u", "3u, 2u, 0u"), &["compute: shader", "base: state"])]
fn a_change_is_blamed_where_it_was_made(#[case] frame: Frame, #[case] expected: &[&str]) {
    assert_eq!(changes(&frame), expected);
}

#[test]
fn what_earlier_passes_made_is_no_upload() {
    let passes = frozen(&Frame::default());
    let uploads = |pass: usize| {
        passes[pass].fingerprint().uploads.into_iter().map(|(name, _)| name).collect::<Vec<_>>()
    };
    assert_eq!(uploads(3), ["objects", "indices"]);
    assert_eq!(uploads(4), ["objects", "immediates", "paint", "blocks"]);
    // Both load a level that nothing has drawn, and the first finds the tally as it was made.
    assert_eq!(uploads(5), ["tally", "pyramid"]);
    assert_eq!(uploads(6), ["pyramid"]);
}

#[test]
fn a_loaded_attachment_knows_its_origin() {
    let passes = frozen(&Frame::default());
    let (pass, output) = passes[4].origin(Place::Stencil { sample: 2 }).unwrap();
    assert_eq!(
        [&passes[pass].name, &passes[pass].outputs[output].name],
        ["base", "z stencil sample 2"]
    );
    assert_eq!(passes[3].origin(Place::Depth { sample: 0 }), None);
}

/// Goldens store them, so CI holds every platform to these.
#[test]
fn digests_are_the_same_everywhere() {
    let print = frozen(&Frame::default())[4].fingerprint();
    assert_eq!(
        [print.shader, print.state, print.uploads[2].1].map(|digest| format!("{digest:032x}")),
        [
            "7096cc949932c1a4da1fa410d4cc7cae",
            "2db53a19d1a69972f7f39c526d7c7fba",
            "88fde0de88af812048692358dac26206"
        ]
    );
}
