//! Meshes, materials, riggings, bakes, slides and baked light on the device. Each is uploaded when a frame first
//! uses it, and kept until the application drops it.

use std::collections::HashMap;
use std::sync::Arc;

use twinpass_frame::uniforms::Paint;
use twinpass_frame::{
    Bake, BakedMaps, Deform, Format, Material, Mesh, Rigging, Sampler, Skin, Slides, Slot, Soil,
    Table, Texture,
};
use wgpu::BindingResource::TextureView;
use wgpu::BufferUsages;

use crate::cache::Cache;
use crate::context::Context;
use crate::interface::{Binding, Group, Layout};
use crate::{Error, SamplerBinding, baked, textures};

pub(crate) struct Assets {
    material_layout: Layout,
    deform_layout: Layout,
    skin_layout: Layout,
    meshes: Cache<Mesh, MeshBuffers>,
    materials: Cache<Material, wgpu::BindGroup>,
    /// Linear, then sRGB.
    maps: [Cache<Texture, wgpu::TextureView>; 2],
    samplers: HashMap<Sampler, SamplerBinding>,
    slides: Cache<Slides, wgpu::TextureView>,
    riggings: Cache<Rigging, RiggingBuffers>,
    bakes: Cache<Bake, wgpu::TextureView>,
    deforms: Cache<Rigging, Cache<Bake, wgpu::BindGroup>>,
    baked: Cache<BakedMaps, baked::Views>,
    pub tables: Cache<Table, wgpu::Buffer>,
    blank: Blank,
}

#[derive(Clone, PartialEq)]
pub(crate) struct MeshBuffers {
    pub positions: wgpu::Buffer,
    pub attributes: wgpu::Buffer,
    pub indices: wgpu::Buffer,
}

struct RiggingBuffers {
    influences: wgpu::Buffer,
    morphs: wgpu::Buffer,
}

/// What fills the binding of an asset that isn't there. Its pictures are white.
struct Blank {
    map: Arc<Texture>,
    slides: Arc<Slides>,
    rigging: Arc<Rigging>,
    bake: Arc<Bake>,
    baked: Arc<BakedMaps>,
}

impl Assets {
    pub fn new(context: &Context) -> Self {
        let layout = |group| Layout::new(&context.device, &*context.hook, group);
        Self {
            material_layout: layout(Group::Material),
            deform_layout: layout(Group::Deform),
            skin_layout: layout(Group::Skin),
            meshes: Cache::default(),
            materials: Cache::default(),
            maps: Default::default(),
            samplers: HashMap::new(),
            slides: Cache::default(),
            riggings: Cache::default(),
            bakes: Cache::default(),
            deforms: Cache::default(),
            baked: Cache::default(),
            tables: Cache::default(),
            blank: Blank {
                // With mip levels, as maps have: a driver may compile a shader again for one without.
                map: Arc::new(Texture { size: [2, 2], texels: vec![u32::MAX; 5] }),
                slides: Arc::new(Slides { size: [1, 1], texels: vec![u32::MAX] }),
                rigging: Arc::default(),
                bake: Arc::new(Bake::Bones(Vec::new())),
                baked: Arc::new(baked::blank()),
            },
        }
    }

    /// Drops whatever the application has.
    pub fn sweep(&mut self) {
        self.meshes.sweep();
        self.materials.sweep();
        self.maps.iter_mut().for_each(Cache::sweep);
        self.slides.sweep();
        self.riggings.sweep();
        self.bakes.sweep();
        self.baked.sweep();
        self.tables.sweep();
        self.deforms.sweep();
        self.deforms.values_mut().for_each(Cache::sweep);
    }

    pub fn mesh(&mut self, context: &Context, mesh: &Arc<Mesh>) -> Result<MeshBuffers, Error> {
        const WHAT: &str = "the size in bytes of a mesh's buffer";
        let vertices = BufferUsages::VERTEX | BufferUsages::STORAGE;
        let upload = || {
            let (positions, attributes) = (mesh.positions.len(), mesh.attributes.len());
            Error::require(positions == attributes, || {
                format!("a mesh has {positions} positions, but attributes for {attributes}")
            })?;
            Ok(MeshBuffers {
                positions: context.buffer(WHAT, vertices, &mesh.positions)?,
                attributes: context.buffer(WHAT, vertices, &mesh.attributes)?,
                indices: context.buffer(WHAT, BufferUsages::INDEX, &mesh.indices)?,
            })
        };
        self.meshes.get(mesh, upload).cloned()
    }

    /// A [`Group::Material`].
    pub fn material(
        &mut self,
        context: &Context,
        material: &Arc<Material>,
    ) -> Result<wgpu::BindGroup, Error> {
        let upload = || {
            let mut maps = Vec::new();
            for slot in Slot::ALL {
                let (map, format) = (material.map(slot), slot.format());
                let texture = map.map_or(&self.blank.map, |it| &it.texture);
                let view = self.maps[usize::from(format == Format::Rgba8UnormSrgb)]
                    .get(texture, || textures::map(context, texture, format))?;
                let state = map.map(|it| it.sampler).unwrap_or_default();
                maps.push((view.clone(), sampler(&mut self.samplers, context, state)));
            }
            let tiles =
                material.soil.as_ref().and_then(|it| it.tiles.as_ref()).unwrap_or(&self.blank.map);
            let tiles =
                self.maps[0].get(tiles, || textures::map(context, tiles, Format::Rgba8Unorm))?;
            let tile_sampler = sampler(&mut self.samplers, context, Soil::SAMPLER);
            let paint = [Paint::from(&**material)];
            let paint = context.buffer("a material's size", BufferUsages::UNIFORM, &paint)?;
            Ok(self.material_layout.bind(&context.device, |binding| match binding {
                Binding::Texture(slot) => TextureView(&maps[slot as usize].0),
                Binding::Sampler(slot) => maps[slot as usize].1.resource(),
                Binding::Tiles => TextureView(tiles),
                Binding::TileSampler => tile_sampler.resource(),
                _ => paint.as_entire_binding(),
            }))
        };
        self.materials.get(material, upload).cloned()
    }

    /// A [`Group::Deform`].
    pub fn deform(&mut self, context: &Context, deform: &Deform) -> Result<wgpu::BindGroup, Error> {
        let (rigging, bake) = self.blank.fill(deform);
        let bind = || {
            let buffers = self.riggings.get(rigging, || RiggingBuffers::new(context, rigging))?;
            let view = self.bakes.get(bake, || textures::bake(context, bake))?;
            Ok(self.deform_layout.bind(&context.device, |binding| match binding {
                Binding::Bake => TextureView(view),
                _ => buffers.influences.as_entire_binding(),
            }))
        };
        self.deforms.get(rigging, || Ok(Cache::default()))?.get(bake, bind).cloned()
    }

    /// A [`Group::Skin`].
    pub fn skin(&mut self, context: &Context, skin: &Skin) -> Result<wgpu::BindGroup, Error> {
        let bytes = size_of_val(&*skin.mesh.attributes) as u64;
        context.check_storage("the size in bytes of a skinned mesh's attributes", bytes)?;
        let mesh = self.mesh(context, &skin.mesh)?;
        let (rigging, bake) = self.blank.fill(&skin.deform);
        let buffers = self.riggings.get(rigging, || RiggingBuffers::new(context, rigging))?;
        let view = self.bakes.get(bake, || textures::bake(context, bake))?;
        Ok(self.skin_layout.bind(&context.device, |binding| match binding {
            Binding::Positions => mesh.positions.as_entire_binding(),
            Binding::Attributes => mesh.attributes.as_entire_binding(),
            Binding::Influences => buffers.influences.as_entire_binding(),
            Binding::Morphs => buffers.morphs.as_entire_binding(),
            _ => TextureView(view),
        }))
    }

    pub fn slides(
        &mut self,
        context: &Context,
        slides: Option<&Arc<Slides>>,
    ) -> Result<(wgpu::TextureView, SamplerBinding), Error> {
        let slides = slides.unwrap_or(&self.blank.slides);
        let view = self.slides.get(slides, || textures::slides(context, slides))?;
        Ok((view.clone(), sampler(&mut self.samplers, context, Slides::SAMPLER)))
    }

    pub fn baked(
        &mut self,
        context: &Context,
        maps: Option<&Arc<BakedMaps>>,
    ) -> Result<(baked::Views, SamplerBinding), Error> {
        let maps = maps.unwrap_or(&self.blank.baked);
        let views = self.baked.get(maps, || baked::upload(context, maps))?;
        Ok((views.clone(), sampler(&mut self.samplers, context, BakedMaps::SAMPLER)))
    }
}

impl RiggingBuffers {
    fn new(context: &Context, Rigging { influences, morphs }: &Rigging) -> Result<Self, Error> {
        Ok(Self {
            influences: context.storage("the size in bytes of a mesh's weights", influences)?,
            morphs: context.storage("the size in bytes of a mesh's morph targets", morphs)?,
        })
    }
}

impl Blank {
    fn fill<'a>(&'a self, deform: &'a Deform) -> (&'a Arc<Rigging>, &'a Arc<Bake>) {
        (deform.rigging().unwrap_or(&self.rigging), deform.bake().unwrap_or(&self.bake))
    }
}

fn sampler(
    made: &mut HashMap<Sampler, SamplerBinding>,
    context: &Context,
    state: Sampler,
) -> SamplerBinding {
    made.entry(state).or_insert_with(|| context.hook.sampler(&context.device, state)).clone()
}
