//! `assert_golden!`, from a first run to an accepted change. Each `child_` test is a user's own,
//! which another test runs in a project of its own.

use std::path::PathBuf;

use rstest::rstest;
use twinpass::{Capture, Gpu, Texels, assert_golden};
use twinpass_store::{Origin, Run};
use wgpu::TextureFormat;
use wgpu::util::DeviceExt;

use crate::support::{self, Draw, Project};

const ACCEPT: (&str, &str) = ("INSTA_UPDATE", "always");
const DEPTH: &str = "library__goldens__child_depth";
const FRAME: &str = "library__goldens__child_frame";

fn has(fault: &str) -> bool {
    std::env::var("FAULT").is_ok_and(|it| it == fault)
}

impl Project {
    fn snapshot(&self, name: &str) -> PathBuf {
        self.root().join("oracle/tests/library/snapshots").join(name)
    }

    fn snapshots(&self) -> Vec<String> {
        let files = self.snapshot("").read_dir().into_iter().flatten();
        let mut names: Vec<_> =
            files.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn reported(&self) -> Run {
        twinpass_store::extract(&std::fs::read(self.report()).unwrap()).unwrap()
    }

    fn accept_all(&self) {
        let project = twinpass_store::Project::at(self.root())
            .with_ci(false)
            .with_work(self.root().join("target/twinpass"));
        for entry in project.review().unwrap().entries {
            project.accept(&entry.proposal.unwrap(), Origin::Pending).unwrap();
        }
    }

    fn edit(&self, name: &str, edit: impl FnOnce(Vec<u8>) -> Vec<u8>) {
        std::fs::write(self.snapshot(name), edit(std::fs::read(self.snapshot(name)).unwrap()))
            .unwrap();
    }
}

fn depth() -> Texels {
    let mut bits = [0.25f32.to_bits(); 12];
    bits[6] += u32::from(has("one ulp"));
    let size = if has("size") { [6, 2] } else { [4, 3] };
    Texels::from_bytes(TextureFormat::Depth32Float, size, bits.map(u32::to_le_bytes).as_flattened())
        .unwrap()
}

#[test]
#[ignore = "a child"]
fn child_depth() {
    assert_golden!(depth());
}

#[test]
fn a_golden_is_proposed_accepted_and_then_locates_one_ulp() {
    let project = Project::new();
    project.run("child_depth", &[]).fails_with(&["it is a new golden", "twinpass review"]);
    assert_eq!(project.snapshots(), [".snap.new", ".snap.new.exr"].map(|it| [DEPTH, it].concat()));
    project.accept_all();
    project.run("child_depth", &[]).passes();
    assert!(!project.report().exists());

    // As in a fresh clone.
    std::fs::remove_dir_all(project.root().join("target")).unwrap();
    project.run("child_depth", &[("FAULT", "one ulp")]).fails_with(&[
        "1 of 12 texels differ",
        "at (2, 1): expected (0.25) 0x3e800000, actual (0.25000003) 0x3e800001, 1 ULP apart",
        "goldens.rs:",
    ]);
    assert_eq!(project.reported().entries[0].attachments[0].first, Some([2, 1]));
    project.run("child_depth", &[("FAULT", "size")]).fails_with(&["4x3 and is Depth32Float 6x2"]);
    project.run("child_depth", &[]).passes();
    assert_eq!(project.snapshots(), [".snap", ".snap.exr"].map(|it| [DEPTH, it].concat()));
}

#[rstest]
#[case::ci(&[("CI", "true")], false, &[])]
#[case::no(&[("INSTA_UPDATE", "no")], false, &[])]
#[case::always(&[ACCEPT], true, &[".snap", ".snap.exr"])]
#[case::unseen(&[("INSTA_UPDATE", "unseen")], true, &[".snap", ".snap.exr"])]
#[case::cargo_insta_test(&[("INSTA_FORCE_PASS", "1")], true, &[".snap.new", ".snap.new.exr"])]
fn instas_variables_say_what_is_written(
    #[case] variables: &[(&str, &str)],
    #[case] passes: bool,
    #[case] endings: &[&str],
) {
    let project = Project::new();
    let ran = project.run("child_depth", variables);
    assert_eq!(ran.passed, passes, "{}", ran.text);
    assert_eq!(project.snapshots(), Vec::from_iter(endings.iter().map(|it| [DEPTH, it].concat())));
    if endings.is_empty() {
        assert!(project.reported().entries[0].proposal.is_some(), "the artifact can be accepted");
    }
}

#[rstest]
#[case(".snap", |old: Vec<u8>| [b"<<<<<<< HEAD\n", &*old, b"=======\n>>>>>>> theirs\n"].concat(), "has conflict markers")]
#[case(".snap.exr", |_| b"version https://git-lfs.github.com/spec/v1\n".into(), "is a Git LFS pointer")]
#[case(".snap.exr", |old: Vec<u8>| old[..40].into(), "is damaged")]
fn a_damaged_golden_is_named_and_accepting_repairs_it(
    #[case] ending: &str,
    #[case] damage: fn(Vec<u8>) -> Vec<u8>,
    #[case] phrase: &str,
) {
    let (project, name) = (Project::new(), [DEPTH, ending].concat());
    project.run("child_depth", &[ACCEPT]).passes();
    project.edit(&name, damage);
    project.run("child_depth", &[]).fails_with(&[&format!("{name} {phrase}")]);
    project.accept_all();
    project.run("child_depth", &[]).passes();
}

#[test]
fn only_texels_count_and_a_newer_version_is_left_alone() {
    let (project, name) = (Project::new(), [DEPTH, ".snap"].concat());
    let replace = |from, to| move |old| String::from_utf8(old).unwrap().replace(from, to).into();
    project.run("child_depth", &[ACCEPT]).passes();
    project.edit(&name, replace("\n", "\r\n"));
    project.edit(&name, |old| ["\u{feff}".as_bytes(), &old].concat());
    project.run("child_depth", &[]).passes();
    project.edit(&name, replace("golden 1", "golden 99"));
    project.run("child_depth", &[ACCEPT]).fails_with(&[&name, "version 99"]);
}

#[test]
#[ignore = "a child"]
fn child_driver() {
    let gpu = Gpu::from_environment().unwrap();
    let (contents, usage) = (&[u8::from(has("value")); 4], wgpu::BufferUsages::COPY_SRC);
    let buffer = gpu.device().create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents,
        usage,
    });
    assert_golden!(gpu.read_buffer(&buffer, TextureFormat::R8Uint).unwrap());
}

#[test]
fn a_driver_only_compares() {
    let (project, on_it) = (Project::new(), ("TWINPASS_ADAPTER", "BEST"));
    project
        .run("child_driver", &[("TWINPASS_ADAPTER", "nothing")])
        .fails_with(&["TWINPASS_ADAPTER: no adapter has"]);
    let Some(_) = support::driver() else { return };
    project.run("child_driver", &[ACCEPT]).passes();
    let stored = project.snapshots();
    project.run("child_driver", &[on_it]).passes();
    let ran = project.run("child_driver", &[on_it, ACCEPT, ("FAULT", "value")]);
    ran.fails_with(&["1 step apart", "only the built-in adapter writes goldens"]);
    assert_eq!((project.snapshots(), &project.reported().entries[0].proposal), (stored, &None));
    project.run("child_driver", &[]).passes();
}

#[rstest]
#[case::first(1)]
#[case::second(2)]
#[ignore = "a child"]
fn child_names(#[case] case: u8) {
    let texels =
        |value| Texels::from_bytes(TextureFormat::Rg8Unorm, [1, 1], &[case, value]).unwrap();
    assert_golden!(texels(0));
    assert_golden!(&texels(1));
    for (value, name) in (2..).zip(["2", "sky", "Sky", "sky", "../<con>:?.", &"é".repeat(200)]) {
        assert_golden!(name, texels(value));
    }
    std::thread::scope(|scope| {
        _ = scope.spawn(|| assert_golden!(format!("thread_{case}"), texels(9)))
    });
}

#[test]
fn names_are_distinct_safe_and_the_same_however_the_tests_are_run() {
    let project = Project::new();
    project.run("child_names", &[ACCEPT]).passes();
    let names = project.snapshots();
    assert_eq!(names.len(), 2 * 2 * 9, "{names:#?}");
    for ending in ["", "-2", "-sky", "-sky-2"] {
        assert!(
            names.contains(&format!("library__goldens__child_names__case_1_first{ending}.snap"))
        );
    }
    let is_plain = |it: char| it.is_ascii_lowercase() || it.is_ascii_digit() || "_-.".contains(it);
    assert!(names.iter().all(|it| it.len() < 100 && it.chars().all(is_plain)), "{names:#?}");
    project.run("child_names", &[("RUST_TEST_THREADS", "1")]).passes();
    project.run("child_names::case_2", &[]).passes();
}

/// `light` fills a texture from a uniform, `blur` is optional, and `tonemap` halves the light.
fn frame() -> Capture {
    const SCREEN: &str =
        "@vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
        return vec4(f32(index & 1) * 4.0 - 1.0, f32(index & 2) * 2.0 - 1.0, 0.0, 1.0);
    }
    @fragment fn fragment(@builtin(position) at: vec4f) -> @location(0) vec4f";
    let gpu = Gpu::builtin();
    let [hdr, spare, colour] = [
        ("hdr", TextureFormat::Rgba16Float),
        ("spare", TextureFormat::R8Unorm),
        ("colour", TextureFormat::Rgba8Unorm),
    ]
    .map(|(label, format)| support::texture(&gpu, label, format, [8, 8]));
    let strength: f32 = if has("upload") { 0.2 } else { 0.125 };
    let (label, contents, usage) =
        (Some("sun"), &strength.to_le_bytes(), wgpu::BufferUsages::UNIFORM);
    let sun = gpu.device().create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label,
        contents,
        usage,
    });
    let halve = match () {
        _ if has("shader") => "* 0.51",
        _ if has("refactoring") => "/ 2.0",
        _ => "* 0.5",
    };
    let light =
        &format!("@group(0) @binding(0) var<uniform> sun: f32; {SCREEN} {{ return at * sun; }}");
    let tonemap = &format!(
        "@group(0) @binding(0) var hdr: texture_2d<f32>;
        {SCREEN} {{ return textureLoad(hdr, vec2u(at.xy), 0) {halve}; }}"
    );
    let view = hdr.create_view(&Default::default());
    let (from_sun, from_hdr) =
        (&[sun.as_entire_binding()], &[wgpu::BindingResource::TextureView(&view)]);
    let draw = |label, wgsl, target, resources| {
        Draw { label, wgsl, vertices: 3, colour: Some(target), depth: None, resources }
            .submit(&gpu);
    };
    gpu.capture(|| {
        draw("light", light, &hdr, from_sun);
        // Reading back is no pass of the frame.
        gpu.read(&hdr).unwrap();
        if has("pass") {
            draw("blur", tonemap, &spare, from_hdr);
        }
        draw("tonemap", tonemap, &colour, from_hdr);
    })
}

#[test]
#[ignore = "a child"]
fn child_frame() {
    assert_golden!(frame());
}

#[test]
fn a_changed_frame_names_its_first_changed_pass_and_the_cause() {
    let project = Project::new();
    project.run("child_frame", &[]).fails_with(&["it is a new golden"]);
    project.accept_all();
    let fails = |fault, phrases: &[&str]| {
        project.run("child_frame", &[("FAULT", fault)]).fails_with(phrases)
    };
    fails("shader", &["first changed pass is `tonemap`: its shader changed\n", "1 step apart"]);
    fails("upload", &["first changed pass is `light`: its upload `sun` changed\n", "ULP apart"]);
    assert_eq!(project.reported().entries[0].group(), Some("light"));
    project.run("child_frame", &[("FAULT", "refactoring")]).passes();

    fails("pass", &["first changed pass is `blur`: it is new"]);
    project.accept_all();
    fails("", &["first changed pass is `blur`: it is gone"]);
    project.accept_all();
    assert_eq!(project.snapshots().len(), 5);

    let list = project.root().join("references");
    project
        .run("child_frame", &[("INSTA_SNAPSHOT_REFERENCES_FILE", list.to_str().unwrap())])
        .passes();
    assert_eq!(std::fs::read_to_string(list).unwrap().lines().count(), 3);

    let picture = format!("{FRAME}@light__hdr.snap.exr");
    project.edit(&picture, |old| old[..old.len() - 9].into());
    fails("", &[&format!("{picture} is damaged")]);
    project.accept_all();
    project.run("child_frame", &[]).passes();
}

#[test]
fn goldens_of_version_1_hold_and_still_lay_the_blame() {
    let project = Project::new();
    std::fs::create_dir_all(project.snapshot("")).unwrap();
    let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/goldens-1");
    for file in std::fs::read_dir(fixtures).unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), project.snapshot("").join(file.file_name())).unwrap();
    }
    project.run("child_depth", &[]).passes();
    project.run("child_frame", &[]).passes();
    let ran = project.run("child_frame", &[("FAULT", "upload")]);
    ran.fails_with(&["`light`: its upload `sun` changed\n"]);
}

#[test]
#[ignore = "a child"]
fn child_many() {
    let failing: u8 = std::env::var("FAILING").unwrap().parse().unwrap();
    let assert = move |index: u8| {
        let bits = if index < failing { f32::NAN } else { 0.0 }.to_le_bytes();
        twinpass::check::finite(
            &Texels::from_bytes(TextureFormat::R32Float, [1, 1], &bits).unwrap(),
        )
        .assert();
    };
    let spawn = |index| {
        std::thread::Builder::new().name(format!("test_{index}")).spawn(move || assert(index))
    };
    let threads: Vec<_> = (0..24).map(|index| spawn(index).unwrap()).collect();
    threads.into_iter().for_each(|thread| _ = thread.join());
}

#[test]
fn the_report_holds_just_what_fails_now() {
    let project = Project::new();
    let check = |failing: usize| {
        let mut names: Vec<_> = project.reported().entries.into_iter().map(|it| it.name).collect();
        let mut expected: Vec<_> =
            (0..failing).map(|it| format!("library::test_{it} finite")).collect();
        names.sort();
        expected.sort();
        assert_eq!(names, expected);
    };
    let run =
        |failing: usize| project.run("child_many", &[("FAILING", &failing.to_string())]).passes();
    std::thread::scope(|scope| [24, 24].map(|failing| _ = scope.spawn(move || run(failing))));
    check(24);
    run(5);
    check(5);
    // As `verify` would.
    std::fs::write(project.report(), "another report").unwrap();
    run(7);
    check(7);
}
