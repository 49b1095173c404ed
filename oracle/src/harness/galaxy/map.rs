//! The galaxy from above: a sample of its own stars, over the glow of all the rest.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles, vec3};
use rayon::prelude::*;
use twinpass_galaxy::{Galaxy, LAYERS, SectorId, Star};

/// The colour and the light of a column of one system a square light year, for each population.
const GLOWS: [Vec3; 4] = [
    vec3(0.5, 0.95, 2.2),
    vec3(0.0085, 0.0075, 0.0085),
    vec3(0.004, 0.003, 0.0022),
    vec3(0.0068, 0.0043, 0.002),
];
/// Stars' colours at these temperatures.
const TINTS: [(f64, Vec3); 4] = [
    (2800.0, vec3(1.0, 0.36, 0.14)),
    (5000.0, vec3(1.0, 0.78, 0.5)),
    (7000.0, Vec3::ONE),
    (15_000.0, vec3(0.45, 0.62, 1.0)),
];
const MARK: [u8; 3] = [90, 255, 160];
const MARK_RADIUS: f64 = 11.0;
/// A layer is left to the glow if the map would cross more of its sectors than this.
const MOST_SECTORS: f64 = 450_000.0;
/// About how many systems are drawn from each layer, at most.
const MOST_SYSTEMS: f64 = 1_000_000.0;
/// The slab that stars are taken from is no thicker than this.
const MOST_DEPTH_LY: f64 = 400.0;

/// What a map shows.
#[derive(Clone, Copy)]
pub struct View {
    pub centre_ly: DVec3,
    pub pixel_ly: f64,
    pub size: [u32; 2],
}

/// Its sRGB pixels in reading order, with +X to the right and +Z down.
pub fn draw(galaxy: &Galaxy, view: View, marked_ly: DVec3) -> Vec<[u8; 3]> {
    let width = view.size[0] as usize;
    let centre_of = |index: usize| DVec2::new((index % width) as f64, (index / width) as f64) + 0.5;
    // Close up, every star is drawn, and none is left to glow.
    let unresolved = (view.span_ly().max_element() / 30_000.0).min(1.0) as f32;
    let glow = |index| {
        let columns = galaxy
            .columns(view.centre_ly.xz() + centre_of(index) * view.pixel_ly - view.span_ly() / 2.0);
        GLOWS.iter().zip(columns).map(|(&glow, column)| glow * column as f32).sum::<Vec3>()
            * unresolved
    };
    let mut light: Vec<Vec3> =
        (0..width * view.size[1] as usize).into_par_iter().map(glow).collect();

    let stars = sample(galaxy, view);
    // The more there are, the brighter one has to be to stand out.
    let mut luminosities = Vec::from_iter(stars.iter().map(|it| it.1.luminosity_suns));
    luminosities.sort_by(|a, b| b.total_cmp(a));
    luminosities.retain(|&it| it > 1e-5);
    let notable =
        luminosities.get((light.len() / 2000).min(luminosities.len() / 12)).copied().unwrap_or(1.0);
    for (position_ly, star) in stars {
        let ratio = star.luminosity_suns / notable;
        let strength = if ratio < 1.0 { ratio.sqrt() } else { ratio.sqrt().sqrt() };
        splat(
            &mut light,
            view,
            view.pixel_of(position_ly),
            tint(star.temperature_k),
            strength.min(30.0),
        );
    }

    let mark = view.pixel_of(marked_ly);
    let shown = |(index, light): (usize, Vec3)| {
        let colour = (light / (light + 0.8)).to_array().map(|it| 255.0 * libm::powf(it, 1.0 / 1.7));
        let ring =
            (1.2 - (centre_of(index).distance(mark) - MARK_RADIUS).abs()).clamp(0.0, 1.0) as f32;
        Vec3::from(colour)
            .lerp(MARK.map(f32::from).into(), ring)
            .to_array()
            .map(|it| (it + 0.5) as u8)
    };
    light.into_par_iter().enumerate().map(shown).collect()
}

impl View {
    fn span_ly(self) -> DVec2 {
        DVec2::from(self.size.map(f64::from)) * self.pixel_ly
    }

    fn pixel_of(self, position_ly: DVec3) -> DVec2 {
        ((position_ly - self.centre_ly).xz() + self.span_ly() / 2.0) / self.pixel_ly
    }
}

/// The stars of a slab through the view's centre: of each layer all, or the same share of every sector.
fn sample(galaxy: &Galaxy, view: View) -> Vec<(DVec3, Star)> {
    let span = view.span_ly();
    let slab_ly = DVec3::new(span.x, span.min_element().min(MOST_DEPTH_LY), span.y);
    let bounds @ [low, high] = [-0.5, 0.5].map(|side| view.centre_ly + slab_ly * side);
    let sectors = |layer| (slab_ly / SectorId::side_ly(layer) + 1.0).element_product();
    let finest = (0..LAYERS).find(|&layer| sectors(layer) <= MOST_SECTORS).unwrap_or(LAYERS - 1);

    let mut systems = [0.0; LAYERS as usize];
    galaxy.visit(bounds, &mut |sector| {
        systems[sector.id().layer() as usize] += sector.systems() as f64;
        sector.id().layer() > finest
    });
    let (mut stars, mut owed) = (Vec::new(), [0.0; LAYERS as usize]);
    galaxy.visit(bounds, &mut |sector| {
        let layer = sector.id().layer() as usize;
        owed[layer] += sector.systems() as f64 * (MOST_SYSTEMS / systems[layer]).min(1.0);
        let sites = (0..owed[layer] as u64).filter_map(|number| sector.site(number));
        let inside = sites.filter(|it| it.position_ly.clamp(low, high) == it.position_ly);
        stars.extend(inside.map(|site| (site.position_ly, site.star)));
        owed[layer] = owed[layer].fract();
        sector.id().layer() > finest
    });
    stars
}

fn tint(temperature_k: f64) -> Vec3 {
    TINTS.windows(2).fold(TINTS[0].1, |tint, pair| {
        let share = (temperature_k - pair[0].0) / (pair[1].0 - pair[0].0);
        tint.lerp(pair[1].1, share.clamp(0.0, 1.0) as f32)
    })
}

/// A brighter star is wider, as on a photograph.
fn splat(light: &mut [Vec3], view: View, centre: DVec2, tint: Vec3, strength: f64) {
    let radius = 1.3 + 1.1 * strength.sqrt() * strength.min(1.0);
    let size = DVec2::from(view.size.map(f64::from));
    let [first, end] =
        [centre - radius, centre + radius + 1.0].map(|it| it.clamp(DVec2::ZERO, size).as_uvec2());
    for (x, y) in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (x, y))) {
        let out = (DVec2::new(x.into(), y.into()) + 0.5).distance(centre) / radius;
        let fall = (1.0 - out).max(0.0);
        light[(y * view.size[0] + x) as usize] += tint * (strength * fall * fall * fall) as f32;
    }
}
