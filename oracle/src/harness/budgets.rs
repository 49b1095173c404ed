//! What one frame costs, against what its scene file allows.

use std::collections::BTreeMap;
use std::sync::Arc;

use twinpass_frame::passes::{Formats, PASSES};
use twinpass_frame::{Draw, Frame, Mesh, Rigging};
use twinpass_script::Budgets;

use super::{Check, Leg, savings};

/// One check for each budget that is set. Every leg is given the same frame, so they are the
/// reference's alone.
pub(super) fn checks(budgets: Budgets, frame: &Frame, view: usize) -> Vec<Check> {
    let check = |name, budget: Option<u64>, cost: fn(&Frame) -> u64| {
        let (limit, value) = (budget?, cost(frame));
        let (ok, leg) = (value <= limit, Leg::Reference);
        Some(Check { name, value, budget, ok, enforced: true, view, leg, first: None })
    };
    let checks = [
        check("triangle-budget", budgets.triangles, Frame::triangles),
        check("draw-budget", budgets.draws, |frame| savings::work(frame)[0].unsigned_abs()),
        check("memory-budget", budgets.memory_bytes, memory_bytes),
    ];
    checks.into_iter().flatten().collect()
}

/// What a device must hold to draw `frame`, without the padding that each driver adds in its own way.
fn memory_bytes(frame: &Frame) -> u64 {
    let attachment_bytes = |it| {
        let [width, height] = frame.size_of(it).map(u64::from);
        width * height * frame.format_of(it, Formats::Listed).bytes() as u64
    };
    let mut assets = Assets::default();
    let draws = PASSES.iter().flat_map(|pass| frame.draws(pass)).flat_map(|(_, draws)| draws);
    draws.for_each(|draw| assets.add_draw(draw));
    frame.slides.iter().for_each(|slides| assets.add(slides, bytes(&slides.texels)));
    frame.effects.baked.iter().for_each(|maps| assets.add(maps, maps.bytes() as u64));
    let tables = frame.passes().filter_map(|pass| frame.table(pass));
    tables.for_each(|table| assets.add(table, bytes(&table.0)));

    let bones = frame.skins.iter().map(|skin| bytes(&skin.bones));
    let each = frame.attachments().map(attachment_bytes).chain(assets.0.into_values()).chain(bones);
    each.sum::<u64>() + bytes(&frame.objects)
}

/// The size of each, by its address: as in the renderer, what is shared is held once.
#[derive(Default)]
struct Assets(BTreeMap<usize, u64>);

impl Assets {
    fn add<T>(&mut self, asset: &Arc<T>, bytes: u64) {
        self.0.insert(Arc::as_ptr(asset).addr(), bytes);
    }

    fn add_draw(&mut self, Draw { mesh, material, deform, .. }: &Draw) {
        let Mesh { positions, attributes, indices } = &**mesh;
        self.add(mesh, bytes(positions) + bytes(attributes) + bytes(indices));
        for map in material.maps.iter().flatten() {
            self.add(&map.texture, bytes(&map.texture.texels));
        }
        if let Some(tiles) = material.soil.as_ref().and_then(|it| it.tiles.as_ref()) {
            self.add(tiles, bytes(&tiles.texels));
        }
        if let Some(rigging) = deform.rigging() {
            let Rigging { influences, morphs } = &**rigging;
            self.add(rigging, bytes(influences) + bytes(morphs));
        }
        if let Some(bake) = deform.bake() {
            self.add(bake, bytes(bake.bytes()));
        }
    }
}

fn bytes<T>(items: &[T]) -> u64 {
    size_of_val(items) as u64
}
