//! The frame itself: its panes, their draws and lights, and what each pass makes of them.

use std::ops::Range;
use std::sync::Arc;

use crate::passes::{Attachment, BUFFER_WIDTH, Extent, Formats, Geometry, PASSES, Pass, Source};
use crate::{Deform, Effects, Format, Material, Mesh, Skin, Slides, uniforms};

/// Everything that one picture needs.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The picture's width and height, in pixels.
    pub size: [u32; 2],
    /// One for each camera, and at least one. They don't overlap, and the rest is black.
    pub panes: Vec<Pane>,
    /// Every draw's instances.
    pub objects: Vec<uniforms::Object>,
    /// What the skinning pass poses.
    pub skins: Vec<Skin>,
    /// What lights project.
    pub slides: Option<Arc<Slides>>,
    /// The format in which lights add up.
    pub light_format: Format,
    /// Which of the optional passes run.
    pub effects: Effects,
}

/// One camera's part of the picture. Its positions are relative to that camera.
#[derive(Clone, Debug)]
pub struct Pane {
    /// The camera, and the opaque and masked draws.
    pub sight: Sight,
    /// The blended draws, back to front.
    pub blended: Vec<Draw>,
    /// What the sun sees, nearest first. Only `clip_from_world` is set in a cascade's view, and
    /// its instances are relative to an origin of its own, which doesn't follow the camera.
    pub cascades: Vec<Sight>,
    /// The lights that may reach what it shows.
    pub lamps: Vec<Lamp>,
}

/// What is seen from one place.
#[derive(Clone, Debug)]
pub struct Sight {
    /// Its viewport and its scissor rectangle.
    pub area: Area,
    /// The projection.
    pub view: uniforms::View,
    /// What to draw, in order.
    pub draws: Vec<Draw>,
}

/// One mesh and one material, at one place or many.
#[derive(Clone, Debug)]
pub struct Draw {
    /// The triangles.
    pub mesh: Arc<Mesh>,
    /// The paint.
    pub material: Arc<Material>,
    /// What moves the vertices.
    pub deform: Deform,
    /// Its instances, in [`Frame::objects`].
    pub objects: Range<u32>,
    /// Whether their placements mirror the mesh, so that its front faces run clockwise.
    pub mirrored: bool,
}

/// One light in one pane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    /// What the shader sees.
    pub light: uniforms::Light,
    /// The part of the pane that it may reach, which may be empty.
    pub scissor: Area,
}

/// A rectangle of whole pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Area {
    /// The first column and row.
    pub origin: [u32; 2],
    /// The width and height.
    pub size: [u32; 2],
}

impl Area {
    /// One past the last column and row.
    pub fn end(self) -> [u32; 2] {
        [self.origin[0] + self.size[0], self.origin[1] + self.size[1]]
    }

    /// How many pixels it has.
    pub fn pixels(self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }

    /// What it becomes in a picture that is halved `level` times. Neighbours still don't overlap.
    #[must_use]
    pub fn halved(self, level: u32) -> Self {
        let halved = |place: u32| place.div_ceil(1 << level);
        let (origin, [right, bottom]) = (self.origin.map(halved), self.end().map(halved));
        Self { origin, size: [right - origin[0], bottom - origin[1]] }
    }

    /// Its first column and row at `level`, then its last. If it has none, its neighbour's last.
    fn bounds(self, level: u32) -> [i32; 4] {
        let halved = self.halved(level);
        let [right, bottom] = halved.end().map(|end| end.saturating_sub(1));
        [halved.origin[0].min(right), halved.origin[1].min(bottom), right, bottom]
            .map(|it| it as i32)
    }

    /// Whether it holds this pixel.
    pub fn contains(self, pixel: [u32; 2]) -> bool {
        (0..2).all(|axis| (self.origin[axis]..self.end()[axis]).contains(&pixel[axis]))
    }
}

impl Draw {
    /// How many triangles its instances have between them.
    pub fn triangles(&self) -> u64 {
        self.mesh.indices.len() as u64 / 3 * self.objects.len() as u64
    }
}

impl Frame {
    /// How many triangles the cameras are given, in the prepass and the forward pass together.
    pub fn triangles(&self) -> u64 {
        let draws = self.panes.iter().flat_map(|it| it.sight.draws.iter().chain(&it.blended));
        draws.map(Draw::triangles).sum()
    }

    /// The meshes that `pass` draws, in order, with where each list is seen from. None if it is idle.
    pub fn draws(&self, pass: &Pass) -> Vec<(&Sight, &[Draw])> {
        let panes = self.panes.iter();
        match pass.geometry {
            _ if !self.runs(pass) => Vec::new(),
            Geometry::Casters => {
                panes.flat_map(|it| &it.cascades).map(|it| (it, &*it.draws)).collect()
            }
            Geometry::Meshes => panes.map(|it| (&it.sight, &*it.sight.draws)).collect(),
            Geometry::Blended => panes.map(|it| (&it.sight, &*it.blended)).collect(),
            Geometry::Skins
            | Geometry::Patches
            | Geometry::Lights
            | Geometry::Panes
            | Geometry::Screen => Vec::new(),
        }
    }

    /// Whether `pass` runs. If not, it is idle and its attachments don't exist.
    pub fn runs(&self, pass: &Pass) -> bool {
        (pass.when)(self)
    }

    /// The passes that run, in order.
    pub fn passes(&self) -> impl Iterator<Item = &'static Pass> {
        PASSES.iter().filter(|pass| self.runs(pass))
    }

    /// The attachments that exist, in the order that they are written.
    pub fn attachments(&self) -> impl Iterator<Item = Attachment> {
        self.passes().flat_map(Pass::outputs)
    }

    /// The attachment that `reader` gets for one of its sources, if any was written before it.
    pub fn source(&self, reader: &Pass, source: Source) -> Option<Attachment> {
        let is_ready = |pass: &Pass| pass.number() < reader.number() && self.runs(pass);
        source.from.iter().copied().rfind(|it| is_ready(it.writer()))
    }

    /// The attachments that exist and that the shaders of `pass` can read.
    pub fn inputs(&self, pass: &Pass) -> impl Iterator<Item = Attachment> {
        let sources = pass.sources.iter().filter_map(move |&it| self.source(pass, it));
        let is_read = move |it: &Attachment| self.runs(it.writer()) && !self.spares(pass, *it);
        pass.inputs.iter().copied().filter(is_read).chain(sources)
    }

    /// The table that the shaders of `pass` read, if the frame has it.
    pub fn table(&self, pass: &Pass) -> Option<&Arc<crate::Table>> {
        pass.table?(self)
    }

    /// The attachment that is shown, and that a renderer draws into its caller's target.
    pub fn shown(&self) -> Attachment {
        self.attachments().last().expect("the tone map always runs")
    }

    /// The width and height of an attachment that exists.
    pub fn size_of(&self, attachment: Attachment) -> [u32; 2] {
        match attachment.writer().extent {
            Extent::Level(level) => self.size.map(|side| side.div_ceil(1 << level)),
            Extent::Cells([width, height]) => [width, height * self.panes.len() as u32],
            Extent::Samples => self.size.map(|side| side.saturating_mul(2)),
            Extent::Atlas => {
                let ends = self.panes.iter().flat_map(|it| &it.cascades).map(|it| it.area.end());
                ends.fold([0; 2], |[width, height], [x, y]| [width.max(x), height.max(y)])
            }
            Extent::Vertices => {
                [BUFFER_WIDTH, self.vertices(attachment.writer()).div_ceil(BUFFER_WIDTH)]
            }
        }
    }

    /// The part of a full-screen pass's attachments that belongs to the pane with this number.
    pub fn area(&self, pass: &Pass, pane: usize) -> Area {
        match pass.extent {
            Extent::Cells(size) => Area { origin: [0, size[1] * pane as u32], size },
            _ => self.panes[pane].sight.area.halved(pass.level()),
        }
    }

    /// The format of an attachment, on a renderer that has `formats`.
    pub fn format_of(&self, attachment: Attachment, formats: Formats) -> Format {
        match attachment.writer().geometry {
            Geometry::Lights => formats.of(Attachment { format: self.light_format, ..attachment }),
            _ => formats.of(attachment),
        }
    }

    /// How many vertices the skinning pass writes.
    pub fn skinned_vertices(&self) -> u32 {
        self.skins.last().map_or(0, |last| last.first_vertex + last.mesh.positions.len() as u32)
    }

    /// The patches that the terrain pass generates.
    pub fn patches(&self) -> &[uniforms::Patch] {
        self.effects.terrain.as_ref().map_or(&[], |it| &it.patches)
    }

    /// How many elements a pass over vertices writes to each of its buffers.
    pub fn vertices(&self, pass: &Pass) -> u32 {
        match pass.geometry {
            Geometry::Patches => {
                (self.patches().len() as u32).saturating_mul(uniforms::PATCH_VERTICES)
            }
            _ => self.skinned_vertices(),
        }
    }

    /// Tells each pane's view which passes run, where it lies and where its lights are. Call it
    /// after any edit that changes those.
    pub fn update_views(&mut self) {
        let (passes, mut first_light) = (self.passes().map(Pass::bit).sum::<u64>(), 0);
        for (number, Pane { sight: Sight { view, area, .. }, lamps, .. }) in
            (0..).zip(&mut self.panes)
        {
            view.passes = [passes as u32, (passes >> 32) as u32, 0, 0];
            view.bounds = std::array::from_fn(|level| area.bounds(level as u32));
            (view.pane, view.first_light, view.light_count) =
                (number, first_light, lamps.len() as u32);
            first_light += view.light_count;
        }
    }
}
