//! Control flow, variables, pointers and layouts.

use twinpass_maths::lanes::{Simd, share};
use twinpass_maths::portable;
use twinpass_wgsl::exec::{Options, Resource, Stage, compile};

use super::{buffers, check, compiled, dispatch, each_invocation, run_everywhere};
use crate::driver::parse;

macro_rules! cases {
    ($($name:ident: $wgsl:literal => $rust:expr;)*) => {$(
        #[test]
        fn $name() {
            check($wgsl, $rust);
        }
    )*};
}

cases! {
    early_returns: "
        fn answer(i: u32) -> u32 {
            if i < 10 { return 1; } else if i < 70 { if i % 2 == 0 { return 2; } }
            return i;
        }" => |i| if i < 10 { 1 } else if i < 70 && i % 2 == 0 { 2 } else { i };
    lanes_leave_a_loop_at_different_times: "
        fn answer(i: u32) -> u32 {
            var n = i + 1; var steps = 0u;
            while n != 1 { n = select(3 * n + 1, n / 2, n % 2 == 0); steps++; }
            return steps;
        }" => |i| {
            let next = |&n: &u32| (n != 1).then(|| if n % 2 == 0 { n / 2 } else { 3 * n + 1 });
            std::iter::successors(Some(i + 1), next).count() as u32 - 1
        };
    a_loop_swaps_its_variables: "
        fn answer(i: u32) -> u32 {
            var a = 1u; var b = 2u; var p = true; var q = false;
            for (var n = 0u; n < i; n++) { let c = a; a = b; b = c; let r = p; p = q; q = r; }
            return a * 10 + b + 100 * u32(q);
        }" => |i| if i % 2 == 0 { 12 } else { 121 };
    returns_from_nested_loops: "
        fn answer(i: u32) -> u32 {
            for (var a = 2u; a < i; a++) {
                for (var b = a; b < i; b++) { if a * b == i { return a * 100 + b; } }
            }
            return 7;
        }" => |i| (2..i).find(|a| i % a == 0).map_or(7, |a| a * 100 + i / a);
    continuing_and_break_if: "
        fn answer(i: u32) -> u32 {
            var n = 0u; var sum = 0u;
            loop {
                let next = n + 1;
                if n % 3 == 0 { continue; }
                sum += n;
                continuing { n = next; break if n > i; }
            }
            return sum;
        }" => |i| (0..=i).filter(|n| n % 3 != 0).sum();
    a_long_counted_loop_is_partly_unrolled: "
        fn answer(i: u32) -> u32 {
            var sum = 0u;
            for (var n = 0u; n < 80; n++) { if n == i { break; } if n == 5 { continue; } sum += n; }
            return sum;
        }" => |i| (0..i.min(80)).filter(|&n| n != 5).sum();
    switches_in_a_loop: "
        fn answer(i: u32) -> u32 {
            var sum = 0u;
            for (var n = 0u; n < i; n++) {
                switch n % 5 {
                    case 0, 3: { if n > 50 { break; } sum += 1; }
                    default: { sum += 100; }
                    case 1: { continue; }
                }
                sum += 10000;
            }
            return sum;
        }" => |i| (0..i).map(|n| match n % 5 {
            0 | 3 => 10_000 + u32::from(n <= 50),
            1 => 0,
            _ => 10_100,
        }).sum();
    a_variable_in_a_loop_starts_at_zero: "
        fn answer(i: u32) -> u32 {
            var sum = 0u;
            for (var n = 0u; n < i; n++) {
                var x: u32; var y: array<u32, 40>;
                x++; y[1]++; sum += x + y[1];
            }
            return sum;
        }" => |i| 2 * i;
    uniform_conditions: "
        fn answer(i: u32) -> u32 {
            var x = 1u;
            if numbers[0] == 100 { x = numbers[1]; } else { x = i; }
            if numbers[2] == 100 { return 0; }
            return x + i;
        }" => |i| 101 + i;
    short_circuits: "
        var<private> calls = 0u;
        fn count() -> bool { calls++; return calls == 1; }
        fn answer(i: u32) -> u32 {
            _ = (i < 50 && count()) || count();
            return calls * 10 + u32(i < 9 || count());
        }" => |i| 10 + u32::from(i < 9);
    pointers_into_variables: "
        struct Pair { flag: bool, parts: array<vec2u, 3> }
        var<private> pair: Pair;
        fn add(to: ptr<private, vec2u>, n: u32) { for (var k = 0u; k < n; k++) { (*to)[k % 2]++; } }
        fn answer(i: u32) -> u32 {
            add(&pair.parts[i % 3], i);
            let part = &pair.parts[1];
            pair.flag = part.x > part.y;
            return part.x + 100 * u32(pair.flag);
        }" => |i| if i % 3 == 1 { i.div_ceil(2) + 100 * (i % 2) } else { 0 };
    large_private_arrays: "
        struct Entry { odd: bool, value: u32 }
        fn fill(table: ptr<function, array<Entry, 50>>, i: u32) {
            for (var n = 0u; n <= i % 50; n++) { table[n] = Entry(n % 2 == 1, n * i); }
        }
        fn answer(i: u32) -> u32 {
            var table: array<Entry, 50>;
            fill(&table, i);
            let copy = table;
            return copy[i / 3].value + u32(table[7].odd);
        }" => |i| if i / 3 <= i % 50 { i / 3 * i } else { 0 } + u32::from(i % 50 >= 7);
    constant_tables: "
        const PRIMES = array(2u, 3, 5, 7, 11, 13, 17);
        var<private> signs = array(true, false, true, true, false, false);
        fn answer(i: u32) -> u32 {
            return PRIMES[i % 7] + 100 * u32(signs[i % 6]) + PRIMES[numbers[3] - 100];
        }" => |i| {
            [2, 3, 5, 7, 11, 13, 17][i as usize % 7] + [107, 7, 107, 107, 7, 7][i as usize % 6]
        };
    matrices_by_index: "
        fn answer(i: u32) -> u32 {
            var m = mat2x3f(1, 2, 3, 4, 5, 6);
            m[i % 2][i % 3] = 9;
            return u32(transpose(m)[i / 2 % 3][i / 6 % 2]);
        }" => |i| {
            let (column, row) = (i / 6 % 2, i / 2 % 3);
            if (column, row) == (i % 2, i % 3) { 9 } else { column * 3 + row + 1 }
        };

    reads_out_of_range_give_zero: "
        var<workgroup> before: array<u32, 4>;
        var<workgroup> after: array<u32, 4>;
        fn answer(i: u32) -> u32 {
            after = array(9, 9, 9, 9); before = array(1, 1, 1, 1);
            var large: array<u32, 40>; var next: array<u32, 40>;
            large[39] = 1; next[0] = 9;
            let index = i32(i) - 2;
            return numbers[index] + numbers[i << 30] + before[index] + large[index]
                + vec2(i, i)[index];
        }" => |i| {
            let within = |length: u32, value: u32| value * u32::from((2..2 + length).contains(&i));
            let wrapped = if i % 4 == 0 { 100 } else { 0 };
            within(16, 98 + i) + wrapped + within(4, 1) + u32::from(i == 41) + within(2, i)
        };
    writes_out_of_range_are_dropped: "
        fn answer(i: u32) -> u32 {
            var small: array<vec2u, 2>; var large: array<array<u32, 20>, 2>;
            small[0][i] = 1; large[0][i] = 1; results[i + 100] = 1; results[-1 - i32(i)] = 1;
            return dot(small[0] + small[1], vec2(1)) + large[0][19] + large[1][0];
        }" => |i| u32::from(i < 2 || i == 19);
}

#[test]
fn buffers_have_the_layout_that_wgsl_gives() {
    let source = "
        struct Item { a: vec3u, b: u32, @align(32) m: mat2x3f, @size(12) c: u32, d: vec2u }
        struct List { count: u32, @align(32) items: array<Item> }
        @group(0) @binding(0) var<storage> input: List;
        @group(0) @binding(1) var<storage, read_write> output: List;
        @compute @workgroup_size(3) fn compute(@builtin(local_invocation_index) i: u32) {
            output.items[i] = input.items[2 - i];
            output.count = arrayLength(&input.items);
        }";
    let mut buffers = [(0..8 + 3 * 24 + 23).collect(), vec![0; 8 + 3 * 24]];
    run_everywhere(source, &mut buffers, [1; 3]);
    let mut expected = vec![0; 8 + 3 * 24];
    expected[0] = 3;
    for (item, word) in
        (0..3).flat_map(|i| [0, 1, 2, 3, 8, 9, 10, 12, 13, 14, 16, 20, 21].map(|w| (i, w)))
    {
        expected[8 + item * 24 + word] = (8 + (2 - item) * 24 + word) as u32;
    }
    assert_eq!(buffers[1], expected);
}

#[test]
fn immediates_and_a_buffer_that_is_bound_twice() {
    let source = "
        struct Step { by: vec2u }
        var<immediate> step: Step;
        @group(0) @binding(0) var<storage, read_write> whole: array<u32>;
        @group(0) @binding(1) var<storage, read_write> tail: array<u32>;
        @compute @workgroup_size(2) fn compute(@builtin(local_invocation_index) i: u32) {
            whole[i] = whole[2 + i];
            tail[i] += step.by[i];
            whole[i] += whole[2 + i] * step.by.y;
        }";
    let program = compiled(source, Stage::Compute, &Options::default());
    let mut words = [0, 0, 1, 2];
    let shared = share(&mut words);
    let resource = |start: u32| Resource::WritableBuffer(&shared[2 * start as usize..]);
    let shader = program.bind(Simd::best(), &[3, 10], |at| Some(resource(at.binding))).unwrap();
    shader.dispatch([1; 3]).unwrap();
    assert_eq!(words, [41, 122, 4, 12]);
}

#[test]
fn overrides_use_the_portable_arithmetic() {
    let source = "
        @id(7) override angle: f32;
        override wave = sin(angle);
        override side = 2u;
        override flag = false;
        override unused: i32;
        var<workgroup> tile: array<u32, side * 2>;
        @group(0) @binding(0) var<storage, read_write> results: array<u32>;
        @compute @workgroup_size(side) fn compute(@builtin(local_invocation_index) i: u32) {
            tile[i + 4] = bitcast<u32>(wave);
            results[i] = tile[i + 4] + u32(flag);
        }";
    let overrides = [("7", 100.0), ("side", 3.9), ("flag", -2.0)];
    let program =
        compile(&parse(source), Stage::Compute, "compute", &overrides, &Options::default());
    let mut buffers = [vec![0; 4]];
    dispatch(&program.unwrap(), Simd::best(), &mut buffers, [1; 3]).unwrap();
    let wave = portable::sin(100f32).to_bits();
    assert_eq!(buffers[0], [wave + 1, wave + 1, 1, 0]);
}

#[test]
fn uniform_repeated_and_dead_work_costs_no_steps() {
    let steps = |body: &str| {
        let source = each_invocation(&format!("fn answer(i: u32) -> u32 {{ {body} }}"));
        let program = compiled(&source, Stage::Compute, &Options::default());
        dispatch(&program, Simd::best(), &mut buffers(), [1; 3]).unwrap();
        program.steps()
    };
    let least = steps("return i + 1;");
    assert_eq!(steps("return i + u32(pow(f32(numbers[0]), f32(numbers[numbers[1] % 4])));"), least);
    assert_eq!(steps("var n = 0u; for (var k = 0u; k < 9; k++) { n += k; } return i + n;"), least);
    assert_eq!(steps("var x = sin(f32(i)); if i > 3 { x *= x; } return i + 1;"), least);
    assert_eq!(steps("return (i + 1) * (1 + i);"), least + 1);
}
