//! The large scenes are as large as their names and the bench's tables say.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use glam::Vec3;
use twinpass_demos::ships_near;
use twinpass_frame::{Draw, Frame, Mesh};
use twinpass_scene::{Bounds, Object, Scene};

use crate::{MESHES_PER_FIGHTER, SCENES};

const SIZE: [u32; 2] = [1920, 1080];

static CITY: LazyLock<&Scene> = LazyLock::new(|| &SCENES["city"]);
static NEAR: LazyLock<Scene> = LazyLock::new(ships_near);
/// `ships_spread` is what the sortie starts from.
static SPREAD: LazyLock<Scene> = LazyLock::new(|| {
    let mut scene = SCENES["sortie"].clone();
    scene.objects.truncate(6 * MESHES_PER_FIGHTER);
    scene
});

fn first_view(scene: &Scene) -> Frame {
    scene.frame(&scene.cameras[0], SIZE)
}

fn triangles(mesh: &Mesh) -> usize {
    mesh.indices.len() / 3
}

/// From the camera to the nearest vertex of each fighter.
fn distances_m(scene: &Scene) -> Vec<f64> {
    let nearest_m = |part: &Object| {
        let eye = part.world_from_model.inverse().transform_point3(scene.cameras[0].position);
        let vertices = part.mesh.positions.iter().map(|&it| Vec3::from(it).as_dvec3());
        vertices.map(|it| it.distance(eye)).fold(f64::MAX, f64::min)
    };
    let fighters = scene.objects.chunks(MESHES_PER_FIGHTER);
    fighters.map(|parts| parts.iter().map(nearest_m).fold(f64::MAX, f64::min)).collect()
}

#[test]
fn the_city_has_5_000_objects_and_50_000_plants_besides() {
    let (plants, rigid): (Vec<_>, Vec<_>) = CITY.objects.iter().partition(|it| it.pliancy > 0.0);
    assert!(rigid.len() >= 5_000, "{} objects", rigid.len());
    let is_rooted = |it: &&Object| Bounds::of_positions(&it.mesh.positions).low.y.abs() < 0.01;
    let small = plants.into_iter().filter(|it| triangles(&it.mesh) <= 40).filter(is_rooted).count();
    assert!(small >= 50_000, "{small} plants");
    assert!(CITY.wind.velocity_m_s.length() > 1.0);
}

#[test]
fn the_citys_first_view_gives_every_optimisation_work() {
    let frame = first_view(&CITY);
    let pane = &frame.panes[0];
    let draws = &pane.sight.draws;
    let instances: usize = draws.iter().map(|draw| draw.objects.len()).sum();
    assert!((20_000..CITY.objects.len() - 5_000).contains(&instances), "{instances} instances");
    assert!(draws.len() * 50 < instances, "{} draws", draws.len());

    let full = BTreeSet::from_iter(CITY.objects.iter().map(|it| Arc::as_ptr(&it.mesh)));
    assert!(draws.iter().any(|draw| !full.contains(&Arc::as_ptr(&draw.mesh))), "no lighter level");
    assert!(draws.iter().any(|draw| draw.material.alpha_cutoff.is_some()), "nothing masked");
    assert!(pane.blended.len() >= 2 && pane.cascades.len() == 3);

    let casters = pane.cascades.iter().flat_map(|it| &it.draws).map(Draw::triangles).sum();
    for count in [frame.triangles(), casters] {
        assert!((800_000..2_000_000).contains(&count), "{count} triangles");
    }
}

#[test]
fn a_fighter_of_300_000_triangles_casts_its_shadow_with_30_000() {
    let (mut full, mut light) = (0, 0);
    for part in &SPREAD.objects[..MESHES_PER_FIGHTER] {
        let detail = part.detail.as_ref().unwrap();
        let level = &detail.levels[detail.light];
        assert!(level.error < 0.04, "{level:?}");
        (full, light) = (full + triangles(&part.mesh), light + triangles(&level.mesh));
    }
    assert!((300_000..=330_000).contains(&full), "{full} triangles");
    assert!((27_000..=33_000).contains(&light), "{light} in the light level");
}

#[test]
fn fighters_that_cast_shadows_have_none_baked() {
    let mut vertices = SPREAD.objects.iter().flat_map(|part| &part.mesh.attributes);
    assert!(SPREAD.shadows.is_some() && vertices.all(|it| it.colour == [1.0; 4]));
}

#[test]
fn the_fighters_are_all_near_or_spread_from_8_to_200_m() {
    let (near_m, spread_m) = (distances_m(&NEAR), distances_m(&SPREAD));
    assert!(near_m.len() == 6 && near_m.iter().all(|&it| it < 14.0), "{near_m:?}");
    assert!(spread_m.is_sorted(), "{spread_m:?}");
    assert_eq!([spread_m[0], spread_m[5]].map(f64::round), [8.0, 200.0], "{spread_m:?}");

    let [near, spread] = [&*NEAR, &*SPREAD].map(first_view);
    for frame in [&near, &spread] {
        let parts: usize = frame.panes[0].sight.draws.iter().map(|draw| draw.objects.len()).sum();
        assert_eq!(parts, 6 * MESHES_PER_FIGHTER);
    }
    assert!(spread.triangles() * 3 < near.triangles() * 2);
}
