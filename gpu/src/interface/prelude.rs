//! The WGSL declarations that are generated for each pass.

use twinpass_frame::passes::{Attachment, BINS, Extent, METER_LEVEL, PASSES, Pass};
use twinpass_frame::uniforms::{LAYOUTS, TERRAIN_INTEGERS};
use twinpass_frame::{Bake, Deform, Motif, Slot, constants};
use wgpu::TextureSampleType;

use super::{ATTRIBUTES, Binding, CORNER, Kind, POSITION, bindings, is_uint};

/// The override that holds a [`Deform::number`], so that a pipeline pays for one kind alone.
pub(crate) const DEFORM: &str = "DEFORM";

/// The override that is false if no light of a draw projects a slide, so that it pays for none.
pub(crate) const PROJECTS: &str = "PROJECTS";

/// The override that is false if a material has no pattern and no burns, so that it pays for none.
pub(crate) const COMPUTED: &str = "COMPUTED";

/// The override that is false in a frame with no baked light, so that it pays for none.
pub(crate) const BAKED: &str = "BAKED";

/// How many invocations a compute pass's workgroup has.
pub(crate) const WORKGROUP: u32 = 64;

const RUNS: &str = "fn runs(number: u32) -> bool { return bool((view.passes[number / 32u] >> (number % 32u)) & 1u); }";

/// The declarations that a pass's files may use.
pub(crate) fn prelude(pass: &Pass) -> String {
    let mut lines = Vec::new();
    lines.extend(constants::all().map(|(name, value)| format!("const {name}: f32 = {value:?};")));
    lines.extend(integers().map(|(name, value)| format!("const {name}: u32 = {value};")));
    lines.push(format!("const LEVEL: u32 = {};", pass.level()));
    lines.push(format!("const SAMPLES: u32 = {};", pass.source_samples()));
    lines.push(format!("override {DEFORM}: u32 = {};", Deform::default().number()));
    lines.extend([BAKED, PROJECTS, COMPUTED].map(|name| format!("override {name}: bool = false;")));
    lines.extend(LAYOUTS.iter().map(|layout| {
        structure(layout.name, layout.fields.iter().map(|(name, ty, _)| format!("{name}: {ty}")))
    }));
    lines.extend([CORNER, POSITION, ATTRIBUTES].map(|it| structure(it.name, it.members())));
    lines.extend(bindings(pass).map(|(naga::ResourceBinding { group, binding }, it)| {
        format!("@group({group}) @binding({binding}) {};", declaration(it))
    }));
    if let Some([width, height]) = pass.workgroup {
        lines
            .push(format!("const GROUP_WIDTH: u32 = {width}; const GROUP_HEIGHT: u32 = {height};"));
    }
    if pass.extent != Extent::Vertices {
        lines.push(RUNS.into());
        if !pass.colours.is_empty() {
            lines.push(structure("Targets", pass.colours.iter().enumerate().map(target)));
        }
    }
    lines.join("\n")
}

fn integers() -> impl Iterator<Item = (String, u32)> {
    let slots = Slot::ALL.map(|it| (format!("{}_SLOT", it.name().to_uppercase()), it as u32));
    let motifs = Motif::ALL.map(|it| (format!("{}_MOTIF", it.name().to_uppercase()), it.number()));
    let passes =
        PASSES.iter().map(|it| (format!("{}_PASS", it.name.to_uppercase()), it.number() as u32));
    let sizes = [
        ("REACH_LEVEL", twinpass_frame::passes::REACH_LEVEL),
        ("BAKE_SIDE", Bake::SIDE),
        ("WORKGROUP", WORKGROUP),
        ("BINS", BINS),
        ("METER_LEVEL", METER_LEVEL),
    ];
    let others =
        Deform::NAMES.into_iter().zip(0..).chain(sizes).chain(TERRAIN_INTEGERS.iter().copied());
    let others = others.map(|(name, value)| (name.into(), value));
    slots.into_iter().chain(motifs).chain(passes).chain(others)
}

fn structure(name: &str, members: impl Iterator<Item = String>) -> String {
    format!("struct {name} {{ {} }}", members.collect::<Vec<_>>().join(", "))
}

fn target((location, &Attachment { name, format, .. }): (usize, &Attachment)) -> String {
    let scalar = if is_uint(format) { "u32" } else { "f32" };
    // Three channels take four values, since a format with alpha may stand in.
    let ty = match format.channels().len() {
        1 => scalar.to_owned(),
        count => format!("vec{}<{scalar}>", count.next_multiple_of(2)),
    };
    format!("@location({location}) {name}: {ty}")
}

fn declaration(binding: Binding) -> String {
    let (name, kind) = binding.describe();
    match kind {
        Kind::Uniform { structure, .. } => format!("var<uniform> {name}: {structure}"),
        Kind::Array { element, read_only } => {
            let access = if read_only { "read" } else { "read_write" };
            format!("var<storage, {access}> {name}: array<{element}>")
        }
        Kind::Texture(TextureSampleType::Depth) => format!("var {name}: texture_depth_2d"),
        Kind::Texture(TextureSampleType::Uint) => format!("var {name}: texture_2d<u32>"),
        Kind::Texture(_) => format!("var {name}: texture_2d<f32>"),
        Kind::Layers { .. } => format!("var {name}: texture_2d_array<f32>"),
        Kind::Storage(format) => {
            let format = format!("{format:?}").to_lowercase();
            format!("var {name}: texture_storage_2d<{format}, write>")
        }
        Kind::Samples => format!("var {name}: texture_multisampled_2d<f32>"),
        Kind::Sampler => format!("var {name}: sampler"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reflect(pass: &Pass) -> naga::Module {
        naga::front::wgsl::parse_str(&prelude(pass)).expect("the prelude is WGSL")
    }

    #[test]
    fn naga_lays_out_each_uniform_as_rust_does() {
        let module = reflect(&PASSES[0]);
        for layout in LAYOUTS {
            let named = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(layout.name));
            let Some(naga::TypeInner::Struct { members, span }) = named.map(|(_, ty)| &ty.inner)
            else {
                panic!("{} is not declared", layout.name);
            };
            let offsets: Vec<_> = members.iter().map(|member| member.offset as usize).collect();
            let expected: Vec<_> = layout.fields.iter().map(|&(_, _, offset)| offset).collect();
            assert_eq!((offsets, *span as usize), (expected, layout.size), "{}", layout.name);
        }
    }

    #[test]
    fn naga_reads_each_constant_back_to_the_same_bits() {
        let module = reflect(&PASSES[0]);
        for (name, value) in constants::all() {
            let named = module.constants.iter().find(|(_, it)| it.name.as_deref() == Some(name));
            let literal = named.map(|(_, it)| &module.global_expressions[it.init]);
            assert_eq!(
                literal,
                Some(&naga::Expression::Literal(naga::Literal::F32(value))),
                "{name}"
            );
        }
    }

    #[test]
    fn naga_finds_each_binding_where_the_layouts_put_it() {
        for pass in PASSES {
            let module = reflect(pass);
            let variables = module.global_variables.iter();
            let mut found: Vec<_> =
                variables.map(|(_, it)| (it.binding, it.name.clone())).collect();
            found.sort();
            let expected = bindings(pass).map(|(place, it)| (Some(place), Some(it.describe().0)));
            assert_eq!(found, expected.collect::<Vec<_>>(), "{}", pass.name);
        }
    }
}
