//! Writes a compute shader from a seed, out of the forms of [`grammar`](super::grammar).

use std::collections::BTreeSet;

use super::grammar::{CONTROL, EXPRESSIONS, Forms, LOOPS, STATEMENTS};
use crate::driver::Random;

/// One batch and part of another.
pub const WORKGROUP_SIZE: u32 = 72;

/// A shader whose invocations each read one of `inputs`, and write two of `results`.
/// Each form that it is made of is added to `used`.
pub fn generate(seed: u64, used: &mut BTreeSet<&'static str>) -> String {
    let mut random = Random(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    random.word();
    let mut generator = Generator { random, used, names: 0, may_call: false };
    let helper = generator.statements(Scope { depth: 1, in_loop: false }, 1);
    generator.may_call = true;
    let body = generator.statements(Scope { depth: 2, in_loop: false }, 3);

    let types = || "fiub".chars().flat_map(|kind| (1..=4).map(move |width| Type { kind, width }));
    let members: String = types().map(|ty| format!("{}: {}, ", ty.member(), ty.name())).collect();
    let initial: String = types().map(|ty| ty.read("inputs[global]") + ", ").collect();
    let digest = types().map(|ty| {
        let bits = if ty.kind == 'f' { "bitcast<vec4u>" } else { "vec4u" };
        let padding = ["", ", record.@1", ", record.@2", ", record.@3"][4 - ty.width as usize];
        let padding = padding.replace('@', &ty.kind.to_string());
        format!("hash = hash.yzwx * 31 + {bits}(vec4(record.{}{padding}));\n", ty.member())
    });
    let tame = (1..=4).map(|width| {
        let [float, word] = ['f', 'u'].map(|kind| Type { kind, width }.name());
        format!(
            "fn tame{width}(x: {float}) -> {float} {{
                let bits = bitcast<{word}>(x);
                let exponent = (bits >> {word}(23)) & {word}(255);
                let large = select(bits, {word}(0x3fc00000), exponent > {word}(145));
                return bitcast<{float}>(select(large, {word}(), exponent < {word}(110)));
            }}\n"
        )
    });
    let (digest, tame): (String, String) = (digest.collect(), tame.collect());
    format!(
        "struct Record {{ {members} matrix: mat2x3f }}
        struct Input {{ f: vec4f, i: vec4i, u: vec4u }}
        @group(0) @binding(0) var<storage> inputs: array<Input>;
        @group(0) @binding(1) var<uniform> settings: Input;
        @group(0) @binding(2) var<storage, read_write> results: array<vec4u>;
        const TABLE = array(3u, 141, 59, 26535, 8, 979323846);
        override scale = 3;
        var<workgroup> pool: array<vec3u, {WORKGROUP_SIZE}>;
        var<workgroup> total: atomic<u32>;
        var<private> id: u32;
        var<private> global: u32;
        var<private> record: Record;
        var<private> records: array<Record, 2>;
        var<private> large: array<u32, 36>;
        var<private> fixed = Input(vec4(0.5, -2, 1, 0), vec4(-1, 0, 7, scale), vec4(4, 1, 0, 33));
        {tame}
        fn helper(own: ptr<function, vec4u>) -> u32 {{
            {helper}
            own.y += record.u1;
            return own.x;
        }}
        fn body(own: ptr<function, vec4u>) -> u32 {{\n{body}\n return 1; }}
        @compute @workgroup_size({WORKGROUP_SIZE})
        fn compute(
            @builtin(local_invocation_index) index: u32,
            @builtin(global_invocation_id) at: vec3u,
        ) {{
            id = index;
            global = at.x;
            record = Record({initial} mat2x3(settings.f.xyz, inputs[global].f.wzy));
            var hash = inputs[global].u;
            let returned = body(&hash);
            workgroupBarrier();
            let rest = atomicLoad(&total) + returned + large[id % 36];
            hash += vec4(pool[(id + 9) % {WORKGROUP_SIZE}], rest);
            {digest}
            results[2 * global] = hash + bitcast<vec4u>(vec4(record.matrix[id % 2], 0));
        }}"
    )
}

#[derive(Clone, Copy)]
struct Type {
    /// `f`, `i`, `u` or `b`.
    kind: char,
    width: u32,
}

impl Type {
    fn name(self) -> String {
        let scalar = if self.kind == 'b' { "bool".into() } else { format!("{}32", self.kind) };
        if self.width == 1 { scalar } else { format!("vec{}<{scalar}>", self.width) }
    }

    fn member(self) -> String {
        format!("{}{}", self.kind, self.width)
    }

    /// A value of this type from an `Input`.
    fn read(self, input: &str) -> String {
        let swizzle = ["x", "yz", "wxy", "zwyx"][self.width as usize - 1];
        match self.kind {
            'b' => format!("({input}.f.{swizzle} < {input}.f.{})", &"wxzy"[..swizzle.len()]),
            kind => format!("{input}.{kind}.{swizzle}"),
        }
    }
}

#[derive(Clone, Copy)]
struct Scope {
    /// How many more levels may be nested.
    depth: u32,
    in_loop: bool,
}

struct Generator<'a> {
    random: Random,
    used: &'a mut BTreeSet<&'static str>,
    names: u32,
    may_call: bool,
}

impl Generator<'_> {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.word() as usize % choices.len()]
    }

    fn form(&mut self, forms: &[&'static str]) -> &'static str {
        let form = self.pick(forms);
        self.used.insert(form);
        form
    }

    fn form_for(&mut self, table: &[Forms], ty: Type) -> &'static str {
        let fit =
            table.iter().filter(|forms| forms.0.contains(ty.kind) && forms.1.contains(&ty.width));
        self.form(&fit.flat_map(|forms| forms.2).copied().collect::<Vec<_>>())
    }

    fn statements(&mut self, scope: Scope, count: u32) -> String {
        let mut statement = || {
            let ty = Type {
                kind: self.pick(&['f', 'f', 'i', 'u', 'b']),
                width: self.pick(&[1, 1, 2, 3, 4]),
            };
            let inner = Scope { depth: scope.depth.saturating_sub(1), ..scope };
            let (form, inner) = match self.random.word() % if scope.depth == 0 { 4 } else { 10 } {
                0 if self.may_call && scope.depth > 0 => ("record.u1 ^= helper(own);", inner),
                0..4 => (self.form_for(STATEMENTS, ty), inner),
                4..8 => (self.form(CONTROL), inner),
                _ => (self.form(LOOPS), Scope { in_loop: true, ..inner }),
            };
            // An assignment has room for a deeper expression than a condition has.
            self.fill(form, ty, inner, if form.starts_with("$P") { 2 } else { 1 }) + "\n"
        };
        (0..count).map(|_| statement()).collect()
    }

    fn expression(&mut self, ty: Type, depth: u32) -> String {
        if depth == 0 {
            // Values that vary, that are uniform, and that only the executor knows to be constant.
            return match self.random.word() % 8 {
                0 => ty.read("settings"),
                1 => ty.read("fixed"),
                2 => ty.read("inputs[global ^ 1]"),
                3 => ty.read("inputs[id % 5]"),
                _ => format!("record.{}", ty.member()),
            };
        }
        let form = self.form_for(EXPRESSIONS, ty);
        let text = self.fill(form, ty, Scope { depth: 0, in_loop: false }, depth - 1);
        if ty.kind == 'f' { format!("tame{}({text})", ty.width) } else { text }
    }

    /// Fills the holes of `form`, with expressions that are `depth` deep.
    fn fill(&mut self, form: &str, ty: Type, scope: Scope, depth: u32) -> String {
        self.names += 1;
        let name = format!("v{}", self.names);
        let (mut text, mut rest) = (String::new(), form.chars().peekable());
        while let Some(sign) = rest.next() {
            let Some(letter) = rest.next_if(|_| "$@".contains(sign)) else {
                text.push(if sign == '#' { char::from(b'0' + ty.width as u8) } else { sign });
                continue;
            };
            let digit = rest.next_if(char::is_ascii_digit).and_then(|digit| digit.to_digit(10));
            let kind = Some(letter.to_ascii_lowercase()).filter(|&kind| kind != 't');
            let width = digit.unwrap_or(if letter.is_uppercase() { ty.width } else { 1 });
            let hole = Type { kind: kind.unwrap_or(ty.kind), width };
            text += &match (sign, letter) {
                ('@', _) if digit.is_some() => hole.member(),
                ('@', _) => hole.name(),
                (_, 'N') => name.clone(),
                (_, 'P') => format!("record.{}", ty.member()),
                (_, 'S') => {
                    let count = self.pick(&[1, 1, 2]);
                    self.statements(scope, count)
                }
                (_, 'X') => {
                    let exits = ["return record.u1;", "break;", "continue;"];
                    self.form(&exits[..if scope.in_loop { 3 } else { 1 }]).into()
                }
                _ => self.expression(hole, depth),
            };
        }
        text
    }
}
