//! Writes the body of a bake file, in the order that [`reader`](super::reader) reads it.

use std::sync::Arc;

use bytemuck::Pod;
use twinpass_frame::{Bake, Map, Material, Sampler, Texture};
use twinpass_scene::Level;
use twinpass_scene::crowd::{Character, Reel};

use super::{FILTERS, MIPS, WRAPS};

/// Gives each piece of the body to `sink`, in order.
pub fn characters(characters: &[Arc<Character>], sink: &mut dyn FnMut(&[u8])) {
    let maps = characters.iter().flat_map(|it| it.material.maps.iter().flatten());
    let levels = characters.iter().flat_map(|it| &it.detail.levels);
    let textures = distinct(maps.map(|map| &*map.texture));
    let bakes = distinct(levels.filter_map(|level| level.deform.bake().map(Arc::as_ref)));

    let mut out = Writer { sink, textures: &textures, bakes: &bakes };
    out.each(&textures, |out, texture| {
        out.put(&texture.size);
        out.list(&texture.texels);
    });
    out.each(&bakes, |out, bake| {
        out.flag(matches!(bake, Bake::Vertices(_)));
        match bake {
            Bake::Bones(bones) => out.list(bones),
            Bake::Vertices(vertices) => out.list(vertices),
        }
    });
    out.each(characters, |out, character| {
        out.text(&character.name);
        out.reel(&character.reel);
        out.material(&character.material);
        out.each(&character.detail.levels, Writer::level);
    });
}

/// Each item once, by its address, in the order of its first use.
fn distinct<'a, T>(items: impl Iterator<Item = &'a T>) -> Vec<&'a T> {
    items.fold(Vec::new(), |mut seen, item| {
        if !seen.iter().any(|&it| std::ptr::eq(it, item)) {
            seen.push(item);
        }
        seen
    })
}

struct Writer<'a> {
    sink: &'a mut dyn FnMut(&[u8]),
    textures: &'a [&'a Texture],
    bakes: &'a [&'a Bake],
}

impl Writer<'_> {
    fn reel(&mut self, reel: &Reel) {
        self.flag(reel.interpolated);
        self.each(&reel.clips, |out, clip| {
            out.text(&clip.name);
            (out.sink)(&clip.duration_s.to_le_bytes());
            out.put(&[clip.frames]);
        });
    }

    fn material(&mut self, it: &Material) {
        self.put(&it.base_colour);
        self.put(&it.emission);
        self.put(&[it.metal, it.roughness, it.normal_scale, it.occlusion_strength]);
        self.list(it.alpha_cutoff.as_slice());
        [it.toksvig, it.double_sided, it.unlit].into_iter().for_each(|flag| self.flag(flag));
        for map in &it.maps {
            self.each(map.as_slice(), Self::map);
        }
    }

    fn map(&mut self, map: &Map) {
        let Sampler { wrap, magnify, minify, mips } = map.sampler;
        self.number(self.textures, |&it| std::ptr::eq(it, &*map.texture));
        wrap.iter().for_each(|wrap| self.number(&WRAPS, |it| it == wrap));
        [magnify, minify].iter().for_each(|filter| self.number(&FILTERS, |it| it == filter));
        self.number(&MIPS, |&it| it == mips);
        self.put(&[map.uv_set as u32]);
        self.put(&map.transform);
    }

    fn level(&mut self, Level { mesh, deform, error }: &Level) {
        self.number(self.bakes, |&it| deform.bake().is_some_and(|own| std::ptr::eq(it, &**own)));
        self.put(&[*error]);
        self.list(&mesh.positions);
        self.list(&mesh.attributes);
        self.list(&mesh.indices);
        self.list(deform.rigging().map_or(&[][..], |rigging| &rigging.influences));
    }

    /// The number of the item in `table` that is meant.
    fn number<T>(&mut self, table: &[T], is_meant: impl Fn(&T) -> bool) {
        let number = table.iter().position(is_meant).expect("the table has all that is used");
        self.put(&[number as u32]);
    }

    fn flag(&mut self, flag: bool) {
        self.put(&[u32::from(flag)]);
    }

    fn text(&mut self, text: &str) {
        self.put(&[text.len() as u32]);
        (self.sink)(text.as_bytes());
    }

    fn each<T>(&mut self, items: &[T], write: impl Fn(&mut Self, &T)) {
        self.put(&[items.len() as u32]);
        items.iter().for_each(|item| write(self, item));
    }

    fn list<T: Pod>(&mut self, items: &[T]) {
        self.put(&[items.len() as u32]);
        self.put(items);
    }

    /// Items that are made of 32-bit words, with no count.
    fn put<T: Pod>(&mut self, items: &[T]) {
        for words in bytemuck::cast_slice::<T, u32>(items).chunks(4096) {
            let words = Vec::from_iter(words.iter().map(|word| word.to_le_bytes()));
            (self.sink)(words.as_flattened());
        }
    }
}
