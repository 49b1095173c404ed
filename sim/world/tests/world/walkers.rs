//! Crowds, seen as they are presented: where they go, their feet, and their props.

use std::collections::BTreeSet;
use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DAffine3, DVec3, dvec2, dvec3};
use twinpass_frame::{Attributes, Bake, Deform, Mesh};
use twinpass_scene::crowd::{BakedClip, Character, Member, Reel, pack_vertex};
use twinpass_scene::{Detail, Object, Scene};
use twinpass_world::{Band, Chance, Event, Gait, Prop, Scenario, TICK_S, Walkers, World};

const IDLE: usize = 0;
const WALK: Gait = Gait { clip: 1, speed_m_s: 1.5 };
const RUN: Gait = Gait { clip: 2, speed_m_s: 4.0 };
/// Two feet, a chest and a back, on a footprint of 0.75 m by 0.75 m.
const BODY: [DVec3; 4] = [
    dvec3(0.375, 0.0, 0.0),
    dvec3(-0.375, 0.0, 0.0),
    dvec3(0.0, 1.5, 0.375),
    dvec3(0.0, 1.5, -0.375),
];
const CENTRE: DVec3 = dvec3(100.0, 2.0, -50.0);

/// Each foot is planted for half of a stride of one second, and lifted for the other half.
fn character() -> Arc<Character> {
    let clips = [("idle", 0.0), ("walk", WALK.speed_m_s), ("run", RUN.speed_m_s)];
    let pose = |speed_m_s: f64, frame: u32| {
        let mut body = BODY;
        for (foot, lead) in body.iter_mut().zip([0, 4]) {
            let eighths = f64::from((frame + lead) % 8);
            foot.z = speed_m_s * ((eighths - 4.0).abs() - 2.0) / 8.0;
            foot.y = if eighths > 4.0 { speed_m_s / 8.0 } else { 0.0 };
        }
        body.map(|it| pack_vertex([it, DVec3::Y]))
    };
    let records = clips.iter().flat_map(|it| (0..=8).flat_map(|frame| pose(it.1, frame)));
    let mesh = Mesh {
        positions: BODY.map(|it| it.as_vec3().into()).into(),
        attributes: vec![Attributes::default(); 4],
        indices: vec![0, 1, 2],
    };
    let detail =
        Detail::single(mesh.into(), Deform::Vertices(Bake::Vertices(records.collect()).into()));
    let clips = clips.map(|(name, _)| BakedClip { name: name.into(), duration_s: 1.0, frames: 9 });
    let reel = Reel { clips: clips.into(), interpolated: true };
    Arc::new(Character::new("stick".into(), detail, Arc::default(), reel))
}

/// A band for each count, all on one square.
fn scenario(counts: &[u32], half_side_m: f64, damping_per_s: f64) -> Scenario {
    let objects = vec![Object::new(Arc::default(), Arc::default(), DAffine3::IDENTITY)];
    let band = |&count| Band {
        character: character(),
        count,
        centre: CENTRE,
        half_size_m: dvec2(half_side_m, half_side_m),
        idle_clip: IDLE,
        walk: WALK,
        run: Some(RUN),
        prop: Some(Prop {
            objects: objects.clone(),
            pivot: BODY[2],
            length_m: 0.25,
            damping_per_s,
        }),
    };
    let bands = counts.iter().map(band).collect();
    Scenario { bands, gravity_m_s2: DVec3::NEG_Y * 9.81, ..Scenario::default() }
}

/// Everybody and their props' places at each tick. There is a crash at each of `crashes`.
fn film(scenario: &Scenario, ticks: u64, crashes: &[(u64, DVec3)]) -> Vec<Vec<(Member, DAffine3)>> {
    let mut chance = Chance::new(scenario.seed);
    let mut walkers = Walkers::new(scenario, &mut chance);
    let still = |tick| {
        let now = crashes.iter().filter(|it| it.0 == tick);
        let events = Vec::from_iter(now.map(|&(_, point)| Event::Crash { point }));
        walkers.step(scenario, tick, &mut chance, &events);
        assert_eq!(walkers.broken_invariant(scenario), None);
        let mut scene = Scene::default();
        walkers.present(scenario, &mut scene);
        let members = scene.crowds.into_iter().flat_map(|crowd| crowd.members);
        members.zip(scene.objects.iter().map(|it| it.world_from_model)).collect()
    };
    (1..=ticks).map(still).collect()
}

fn place(member: &Member) -> DVec3 {
    member.world_from_model.translation
}

#[test]
fn a_clip_tells_its_own_speed() {
    let character = character();
    for Gait { clip, speed_m_s } in [Gait { clip: IDLE, speed_m_s: 0.0 }, WALK, RUN] {
        assert!((character.stride_speed_m_s(clip) - speed_m_s).abs() < 1e-3, "clip {clip}");
    }
}

#[test]
fn two_bands_stroll_and_rest_on_their_square_and_never_touch() {
    let film = film(&scenario(&[20, 20], 8.0, 2.0), 1800, &[]);
    for still in &film {
        assert_eq!(still.len(), 40);
        for (number, (one, _)) in still.iter().enumerate() {
            let offset = place(one) - CENTRE;
            assert!(offset.y == 0.0 && offset.abs().max_element() <= 8.0 + 1e-9);
            assert!(still[..number].iter().all(|it| place(&it.0).distance(place(one)) > 0.75));
        }
    }
    let (mut strolled, mut stopped) = (0, 0);
    for walker in 0..40 {
        let life = Vec::from_iter(film.iter().map(|still| still[walker].0));
        assert_eq!(BTreeSet::from_iter(life.iter().map(|it| it.clip)), [IDLE, WALK.clip].into());
        let steps = life.windows(2).filter(|it| it[1].clip == WALK.clip);
        let steps_m = Vec::from_iter(steps.map(|it| place(&it[0]).distance(place(&it[1]))));
        assert!(steps_m.iter().sum::<f64>() > 8.0, "walker {walker} is stuck");
        strolled += steps_m.len();
        stopped += steps_m.iter().filter(|&&it| it == 0.0).count();
    }
    assert!(stopped * 20 < strolled, "{stopped} of {strolled} steps were blocked");
}

/// A foot still swivels as its owner turns, so only straight steps count.
#[test]
fn a_planted_foot_stays_where_it_is() {
    let (character, mut planted) = (character(), BTreeSet::new());
    let foot = |it: &Member| {
        let posed = BODY[0] + character.displacement(0, it.clip, it.start_s);
        it.world_from_model.transform_point3(posed)
    };
    for pair in film(&scenario(&[6], 40.0, 2.0), 400, &[(200, CENTRE)]).windows(2) {
        for ((before, _), (after, _)) in pair[0].iter().zip(&pair[1]) {
            let turn = before.world_from_model.z_axis.distance(after.world_from_model.z_axis);
            let is_down = before.start_s < after.start_s && after.start_s < 0.5;
            if is_down && before.clip == after.clip && turn < 1e-6 {
                assert!(foot(before).distance(foot(after)) < 1e-4, "{before:?}, then {after:?}");
                planted.insert(after.clip);
            }
        }
    }
    assert!(planted.contains(&WALK.clip) && planted.contains(&RUN.clip));
}

#[test]
fn they_run_from_a_near_crash_then_calm_down_and_ignore_a_far_one() {
    let (scenario, near) = (scenario(&[12], 20.0, 2.0), CENTRE + DVec3::X * 25.0);
    let film = film(&scenario, 900, &[(100, CENTRE + DVec3::Y * 70.0), (300, near)]);
    let running = |tick: usize| film[tick - 1].iter().filter(|it| it.0.clip == RUN.clip).count();
    assert_eq!([100, 299, 300, 900].map(running), [0, 0, 12, 0]);
    let distance_m =
        |tick: usize| film[tick].iter().map(|it| place(&it.0).distance(near)).sum::<f64>();
    assert!(distance_m(420) - distance_m(300) > 12.0 * 4.0);
}

/// One walker's prop, along the way that it faces, through the first long rest after a stroll.
fn swing_at_rest(damping_per_s: f64) -> Vec<f64> {
    let film = film(&scenario(&[1], 10.0, damping_per_s), 6000, &[]);
    let mut spells = film.chunk_by(|a, b| a[0].0.clip == b[0].0.clip).skip(1);
    let rest = spells.find(|it| it[0][0].0.clip == IDLE && it.len() > 240).expect("a long rest");
    let lean = |(member, prop): &(Member, DAffine3)| {
        let pivot = member.world_from_model.transform_point3(BODY[2]);
        assert!(prop.translation.distance(pivot) < 1e-3);
        (-prop.y_axis).dot(member.world_from_model.z_axis)
    };
    rest.iter().map(|still| lean(&still[0])).collect()
}

#[test]
fn a_prop_swings_on_at_a_pendulums_period_and_dies_away_as_it_is_damped() {
    let (damping_per_s, leans) = (1.5, swing_at_rest(1.5));
    assert!(leans[10] > 0.1, "it flies forwards when its bearer stops");
    let is_peak = |&at: &usize| leans[at - 1] < leans[at] && leans[at] >= leans[at + 1];
    let peaks = Vec::from_iter((1..leans.len() - 1).filter(is_peak));
    // By the third swing, the angle is small.
    let period_s = (peaks[3] - peaks[2]) as f64 * TICK_S;
    assert!((period_s - TAU * (0.25_f64 / 9.81).sqrt()).abs() < 0.03, "{period_s}");
    let kept = leans[peaks[3]] / leans[peaks[2]];
    assert!((kept / libm::exp(-damping_per_s / 2.0 * period_s) - 1.0).abs() < 0.05, "{kept}");
}

#[test]
fn a_crush_and_a_square_of_no_size_break_nothing() {
    for (count, half_side_m) in [(600, 1.0), (3, 0.0)] {
        let film = film(&scenario(&[count, 0], half_side_m, 0.0), 60, &[(20, CENTRE)]);
        assert!(
            film[59].iter().all(|(it, prop)| it.world_from_model.is_finite() && prop.is_finite())
        );
    }
}

#[test]
fn walkers_of_another_scenario_are_told_apart() {
    let own = scenario(&[5], 10.0, 2.0);
    let walkers = Walkers::new(&own, &mut Chance::new(1));
    let mut bare = own.clone();
    bare.bands[0].prop = None;
    let cases = [
        (scenario(&[6], 10.0, 2.0), "there are 5 walkers, but the bands have 6"),
        (scenario(&[5], 0.1, 2.0), "walker 0 is outside its rectangle, or bound there"),
        (bare, "walker 0 has the wrong prop"),
    ];
    for (other, message) in cases {
        assert_eq!(walkers.broken_invariant(&other).as_deref(), Some(message));
    }
}

#[test]
fn a_world_with_walkers_continues_from_a_save_and_depends_on_its_seed() {
    let played = |mut world: World| {
        (0..200).for_each(|_| world.play());
        world
    };
    let [own, other] = [1, 2].map(|seed| Arc::new(Scenario { seed, ..scenario(&[10], 6.0, 2.0) }));
    let world = played(World::new(&own).unwrap());
    assert_ne!(world.walkers(), played(World::new(&other).unwrap()).walkers());
    let restored = played(World::restore(&own, &world.save()).unwrap());
    let world = played(world);
    assert_eq!((restored.hash(), restored.walkers()), (world.hash(), world.walkers()));
}
