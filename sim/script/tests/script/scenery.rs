//! Materials, shapes, models, their instances, and crowds.

use std::sync::Arc;

use glam::{DVec3, Vec3Swizzles, dvec2, dvec3};
use rstest::rstest;
use twinpass_frame::Motif;
use twinpass_scene::{Bounds, Moment, Object};
use twinpass_script::Budgets;
use twinpass_world::{Gait, World};

use crate::support::{Folder, VERSION_1, read, scenario};

/// The objects that a shape of these keys makes in an instance of those.
fn objects(shape: &str, instance: &str) -> Vec<Object> {
    scenario(&format!("shapes.a = {{ {shape} }}\n[[instances]]\nof = 'a'\n{instance}"))
        .stage
        .objects
}

fn positions(position: &str) -> Vec<DVec3> {
    let objects = objects("kind = 'box'", &format!("position = {position}"));
    objects.iter().map(|it| it.world_from_model.translation).collect()
}

#[track_caller]
fn assert_bounds(found: Bounds, low: [f64; 3], high: [f64; 3]) {
    let is_near = |it: DVec3, wanted: [f64; 3]| it.abs_diff_eq(wanted.into(), 1e-5);
    assert!(is_near(found.low, low) && is_near(found.high, high), "{found:?}");
}

#[test]
fn every_key_of_version_1_is_read() {
    let script = Folder::new().read_whole(VERSION_1).unwrap();
    assert_eq!((script.size, script.golden, script.warnings), (Some([64, 48]), true, vec![]));
    let (triangles, draws, memory_bytes) = (Some(1000), Some(20), Some(3 << 19));
    let budgets = Budgets { triangles, draws, memory_bytes, ..Budgets::default() };
    assert_eq!(script.budgets, budgets);

    let (stage, scenario) = (&script.scenario.stage, &script.scenario);
    assert_eq!((scenario.seed, scenario.gravity_m_s2), (5, dvec3(0.0, -3.7, 0.0)));
    assert_eq!((stage.objects.len(), stage.figures.len(), scenario.obstacles.len()), (5, 2, 5));
    assert_eq!(
        (stage.daylight.sun_colour, stage.daylight.zenith_colour),
        ([2.0; 3], [0.0, 0.0, 0.5])
    );
    let (material, shadows) = (&stage.objects[4].material, stage.shadows.unwrap());
    assert_eq!((material.emission, material.burns.soot), ([1.0, 0.5, 0.0], 0.5));
    assert_eq!(material.pattern.map(|it| (it.motif, it.size_m)), Some((Motif::Checker, 2.0)));
    assert_eq!((shadows.cascades, shadows.reach_m, shadows.side), (2, 90.0, 256));

    let mut world = World::new(&Arc::new(script.scenario)).unwrap();
    (0..30).for_each(|_| world.play());
    assert_eq!(world.broken_invariant(), None);
}

#[rstest]
#[case("kind = 'box'", [0.5; 3])]
#[case("kind = 'box', size_m = 3", [1.5; 3])]
#[case("kind = 'wedge', size_m = [2, 4, 6.5]", [1.0, 2.0, 3.25])]
#[case("kind = 'Sphere', radius_m = 2", [2.0; 3])]
#[case("kind = 'cylinder', radius_m = 2, height_m = 1", [2.0, 0.5, 2.0])]
#[case("kind = 'cone', height_m = 8", [0.5, 4.0, 0.5])]
#[case("kind = 'hull', points = [[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]", [1.0; 3])]
fn a_shape_has_the_size_given(#[case] shape: &str, #[case] half_m: [f64; 3]) {
    let [object] = &objects(shape, "")[..] else { panic!("one instance makes one object") };
    assert_bounds(Bounds::of_positions(&object.mesh.positions), half_m.map(|it| -it), half_m);
    assert!(object.solid);
}

#[test]
fn hex_colours_are_srgb_and_glass_is_not_solid() {
    let stage = scenario(
        "materials.glass = { colour = '#FF800a', opacity = 0.25 }
        shapes.pane = { kind = 'box', material = 'glass' }
        instances = [{ of = 'pane' }]",
    )
    .stage;
    let Object { material, solid, .. } = &stage.objects[0];
    assert_eq!(material.base_colour, [1.0, 0.2158605, 0.00303527, 0.25]);
    assert!(material.blended && !solid);
}

#[test]
fn an_obstacle_is_where_its_instance_is_drawn() {
    let scenario = scenario(
        "shapes.wall = { kind = 'box', size_m = [4, 2, 1], obstacle = true }
        models.dart = { file = 'dart.glb', scale = 2, offset = [0, 2, 0] }
        instances = [
            { of = 'wall', position = [10, 0, 0], rotation_deg = [0, 90, 0], scale = [2, 1, 1] },
            { of = 'wall', obstacle = false },
            { of = 'dart', position = [0, 0, 7], obstacle = true },
        ]",
    );
    let [wall, dart] = &scenario.obstacles[..] else { panic!("two of the three are obstacles") };
    assert_bounds(Bounds::of(wall.clone()), [9.5, -1.0, -4.0], [10.5, 1.0, 4.0]);
    // The studio's hulls leave a margin of a thousandth.
    assert_bounds(Bounds::of(dart.clone()), [-2.004, -0.002, 4.998], [6.004, 4.002, 9.002]);
    let drawn = scenario.stage.objects[2..].iter();
    let drawn =
        drawn.map(|it| Bounds::of_positions(&it.mesh.positions).transformed(it.world_from_model));
    assert_bounds(drawn.fold(Bounds::EMPTY, Bounds::union), [-2.0, 0.0, 5.0], [6.0, 4.0, 9.0]);
}

#[test]
fn a_position_is_a_point_a_list_or_a_centred_grid() {
    assert_eq!(positions("[1, 2.5, 3]"), [dvec3(1.0, 2.5, 3.0)]);
    assert_eq!(positions("[[1, 0, 0], [0, 1, 0], [0, 0, 1]]"), DVec3::AXES);
    let grid = [[9.0, -2.0], [11.0, -2.0], [9.0, 2.0], [11.0, 2.0]].map(|[x, z]| dvec3(x, 0.0, z));
    assert_eq!(positions("{ grid = [2, 1, 2], spacing_m = [2, 9, 4], centre = [10, 0, 0] }"), grid);
}

#[test]
fn a_scatter_fills_its_box_but_not_its_clearing() {
    let places =
        positions("{ scatter = 500, size_m = [20, 0, 40], centre = [0, 3, 0], clearing_m = 6 }");
    let bounds = Bounds::of(places.clone());
    assert!(places.iter().all(|it| it.xz().length() >= 6.0));
    assert!(bounds.half_size().cmple(dvec3(10.0, 0.0, 20.0)).all(), "{bounds:?}");
    assert!(bounds.high.abs_diff_eq(dvec3(10.0, 3.0, 20.0), 0.5), "{bounds:?}");
}

#[test]
fn a_scatter_depends_only_on_its_seed() {
    let last = |seed: u32, before: u32, own: &str| {
        let scatter = |keys| format!("{{ of = 'a', position = {{ size_m = [9, 9, 9], {keys} }} }}");
        let [a, b] = [format!("scatter = {before}"), format!("scatter = 1{own}")].map(scatter);
        let file = format!("seed = {seed}\nshapes.a.kind = 'box'\ninstances = [{a}, {b}]");
        scenario(&file).stage.objects.pop().unwrap().world_from_model
    };
    assert_eq!(last(1, 2, ""), last(1, 7, ""));
    assert_ne!(last(1, 2, ""), last(2, 2, ""));
    assert_eq!(last(1, 2, ", seed = 9"), last(2, 2, ", seed = 9"));
}

#[test]
fn animated_instances_play_their_clip_in_turn() {
    let stage = scenario(
        "models = { live.file = 'lift.gltf', baked.file = 'LIFT.bake' }
        instances = [
            { of = 'live', clip = 'walk', position = [[0, 0, 0], [2, 0, 0]], stagger_s = 0.25 },
            { of = 'baked', clip = 'Run', start_s = 0.5 },
        ]",
    )
    .stage;
    assert_eq!(stage.figures[1].plays, [2]);
    let lifted = stage.figures[1].pose(&Moment::default()).parts[0].figure_from_model;
    assert_eq!(lifted.translation, dvec3(0.0, 0.25, 0.0));
    assert_eq!((stage.crowds[0].members[0].clip, stage.crowds[0].members[0].start_s), (3, 0.5));
}

#[test]
fn a_crowd_is_baked_once_at_its_models_scale_and_finds_its_clips() {
    let bands = scenario(
        "models.lift = { file = 'lift.gltf', scale = 0.5 }
        shapes.lamp.kind = 'sphere'
        crowds = [
            { of = 'lift', count = 3, size_m = [4, 6], walk_m_s = 1.5 },
            { of = 'lift', count = 1, prop = { of = 'lamp', pivot = [0, 1, 0], length_m = 0.5 } },
        ]",
    )
    .bands;
    assert!(Arc::ptr_eq(&bands[0].character, &bands[1].character));
    let size = 2.0 * bands[0].character.bounds(0).half_size();
    assert!(size.abs_diff_eq(dvec3(0.5, 1.0, 0.0), 0.01), "{size}");
    assert_eq!((bands[0].idle_clip, bands[0].walk), (1, Gait { clip: 2, speed_m_s: 1.5 }));
    assert_eq!((bands[0].run.unwrap().clip, bands[0].half_size_m), (3, dvec2(2.0, 3.0)));
    let lamp = &bands[1].prop.as_ref().unwrap().objects[0];
    assert_eq!(lamp.world_from_model.translation, dvec3(0.0, -0.5, 0.0));
}

#[test]
fn what_has_no_effect_gets_a_warning() {
    let warnings = read("shapes.spare.kind = 'box'\nmaterials.gilt = {}").unwrap().warnings;
    assert_eq!(warnings[..2], ["line 2: nothing uses `spare`", "line 3: nothing uses `gilt`"]);
    assert!(warnings[2].contains("only sky"));
}
