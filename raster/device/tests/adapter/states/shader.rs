//! A case's shaders. They pass values on, and do no arithmetic that a driver could rearrange.

use std::fmt::Write;

use wgpu::TextureSampleType::{Sint, Uint};

use super::Case;
use crate::texels::Random;

#[derive(Debug)]
pub struct Shader {
    /// Of the two varyings that aren't flat.
    pub interpolation: [(&'static str, &'static str); 2],
    /// What each colour is made from, as a `vec4f`.
    pub sources: [&'static str; 3],
    pub discards: bool,
    pub writes_depth: bool,
    pub writes_mask: bool,
    pub per_sample: bool,
}

impl Shader {
    pub fn new(random: &mut Random, has_depth: bool) -> Self {
        let interpolation = [(); 2].map(|()| {
            let sampling =
                random.pick(&["center", "center", "center", "center", "centroid", "sample"]);
            (random.pick(&["perspective", "perspective", "linear"]), sampling)
        });
        let sources = [
            "in.first",
            "in.first",
            "in.second",
            "in.extra",
            "vec4(saturate(in.position.z), in.position.wxy)",
            "dpdxFine(in.first)",
            "dpdyFine(in.second)",
            "vec4f(in.numbers & vec4(15u)) * 0.0625",
            "vec4f(vec4(mask, sample, u32(front), 9u)) * 0.0625",
        ];
        Self {
            interpolation,
            sources: [(); 3].map(|()| random.pick(&sources)),
            discards: random.one_in(4),
            writes_depth: has_depth && random.one_in(6),
            writes_mask: random.one_in(6),
            per_sample: random.one_in(8),
        }
    }

    /// Leaves it nothing that depends on an interpolated value.
    pub fn use_no_planes(&mut self) {
        for source in self.sources.iter_mut().filter(|it| !it.starts_with("vec4f")) {
            *source = "in.extra";
        }
        (self.discards, self.writes_depth) = (false, false);
    }
}

pub fn source(case: &Case) -> String {
    let Shader { interpolation, sources, discards, writes_depth, writes_mask, per_sample } =
        case.shader;
    let [first, second] =
        interpolation.map(|(kind, sampling)| format!("@interpolate({kind}, {sampling})"));
    let (kind, extra) = match &format!("{:?}", case.geometry.extra.attribute.format)[..4] {
        "Uint" => ("u32", "vec4f((extra ^ (extra >> vec4(16u))) & vec4(0xffffu)) / 65536.0"),
        "Sint" => ("i32", "vec4f((extra ^ (extra >> vec4(16u))) & vec4(0xffff)) / 65536.0"),
        _ => ("f32", "extra"),
    };

    let (mut fields, mut body) = (String::new(), String::new());
    let mut output = |attribute: &str, name: &str, kind: &str, value: &str| {
        writeln!(fields, "@{attribute} {name}: {kind},").unwrap();
        writeln!(body, "out.{name} = {value};").unwrap();
    };
    for (location, (colour, source)) in case.colours.iter().zip(sources).enumerate() {
        let Some(colour) = colour else { continue };
        // An integer target takes the lowest bits of a float, and now and then more than it holds.
        let low_bits =
            format!("bitcast<vec4u>({source}) % 263u + (bitcast<vec4u>({source}) >> vec4(29u))");
        let (kind, value) = match colour.state.format.sample_type(None, None) {
            Some(Uint) => ("vec4u", low_bits),
            Some(Sint) => ("vec4i", format!("vec4i({low_bits}) - 135")),
            _ => ("vec4f", source.to_owned()),
        };
        output(&format!("location({location})"), &format!("colour{location}"), kind, &value);
    }
    if writes_depth {
        output("builtin(frag_depth)", "depth", "f32", "in.first.y");
    }
    if writes_mask {
        output("builtin(sample_mask)", "mask", "u32", "in.numbers.x + u32(in.position.x)");
    }
    let (structure, result, declare, give) = match fields.as_str() {
        "" => Default::default(),
        _ => (format!("struct Out {{ {fields} }}"), "-> Out", "var out: Out;", "return out;"),
    };
    let (parameter, constant) = if per_sample {
        ("@builtin(sample_index) sample: u32", "")
    } else {
        ("", "let sample = 0u;")
    };
    let discard = if discards { "if in.second.x < 0.4 { discard; }" } else { "" };
    format!(
        "struct Varyings {{
            @builtin(position) position: vec4f,
            @location(0) {first} first: vec4f,
            @location(2) @interpolate(flat) extra: vec4f,
            @location(3) @interpolate(flat) numbers: vec4u,
            @location(7) {second} second: vec4f,
        }}
        {structure}
        @vertex fn vertex(
            @builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32,
            @location(0) position: vec4f, @location(1) colour: vec4f, @location(2) shift: vec4f,
            @location(3) extra: vec4<{kind}>,
        ) -> Varyings {{
            let numbers = vec4(index, instance, index >> 4u, index + 5u * instance);
            return Varyings(position + shift, colour, {extra}, numbers, colour.wzyx);
        }}
        @fragment fn fragment(
            in: Varyings, @builtin(front_facing) front: bool, @builtin(sample_mask) mask: u32,
            {parameter}
        ) {result} {{
            {constant} {declare} {body} {discard} {give}
        }}"
    )
}
