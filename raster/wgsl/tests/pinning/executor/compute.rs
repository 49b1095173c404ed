//! Workgroups: their built-ins, memory, barriers and atomics, and the order that they run in.

use super::{check, run_everywhere};

const OUTPUT: &str = "@group(0) @binding(0) var<storage, read_write> output: array<u32>;";

#[track_caller]
fn run(source: &str, words: usize, workgroups: [u32; 3]) -> Vec<u32> {
    let mut buffers = [vec![0; words], vec![0; 1]];
    run_everywhere(&format!("{OUTPUT}{source}"), &mut buffers, workgroups);
    let [output, _] = buffers;
    output
}

#[test]
fn built_in_values() {
    let source = "
        struct Ids {
            @builtin(local_invocation_id) local: vec3u,
            @builtin(workgroup_id) group: vec3u,
        }
        @compute @workgroup_size(5, 7, 2) fn compute(
            ids: Ids,
            @builtin(global_invocation_id) id: vec3u,
            @builtin(local_invocation_index) index: u32,
            @builtin(num_workgroups) count: vec3u,
        ) {
            let agree = all(id == ids.group * vec3(5, 7, 2) + ids.local)
                && all(count == vec3(2, 3, 4));
            output[id.x + 10 * id.y + 210 * id.z] = select(999, index, agree);
        }";
    let index = |at: u32| at % 5 + at / 10 % 7 * 5 + at / 210 % 2 * 35;
    assert_eq!(run(source, 1680, [2, 3, 4]), (0..1680).map(index).collect::<Vec<_>>());
    assert_eq!(run(source, 2, [2, 0, 4]), [0, 0]);
}

#[test]
fn barriers_in_a_loop_make_a_prefix_sum() {
    let source = "
        var<workgroup> sums: array<u32, 256>;
        var<workgroup> rounds: u32;
        @compute @workgroup_size(256)
        fn compute(@builtin(local_invocation_index) i: u32, @builtin(workgroup_id) group: vec3u) {
            sums[i] += i + group.x;
            if i == 255 { rounds = 8; }
            let count = workgroupUniformLoad(&rounds);
            for (var round = 0u; round < count; round++) {
                var sum = sums[i];
                if i >= 1u << round { sum += sums[i - (1u << round)]; }
                workgroupBarrier();
                sums[i] = sum;
                workgroupBarrier();
            }
            output[group.x * 256 + i] = sums[i];
        }";
    let sum = |at: u32| (0..=at % 256).map(|i| i + at / 256).sum::<u32>();
    assert_eq!(run(source, 2560, [10, 1, 1]), (0..2560).map(sum).collect::<Vec<_>>());
}

#[test]
fn storage_and_texture_barriers_wait_too() {
    let source = "
        @compute @workgroup_size(128) fn compute(@builtin(local_invocation_index) i: u32) {
            output[i] = i;
            storageBarrier();
            let opposite = output[127 - i];
            textureBarrier();
            output[i] = opposite;
        }";
    assert_eq!(run(source, 128, [1; 3]), (0..128).rev().collect::<Vec<_>>());
}

#[test]
fn appends_come_in_the_order_of_the_invocations() {
    let source = "
        @group(0) @binding(1) var<storage, read_write> count: atomic<u32>;
        @compute @workgroup_size(100) fn compute(@builtin(global_invocation_id) id: vec3u) {
            if id.x % 777 < 3 { output[atomicAdd(&count, 1)] = id.x; }
        }";
    let expected: Vec<u32> = (0..100_000).filter(|id| id % 777 < 3).collect();
    assert_eq!(run(source, expected.len(), [1000, 1, 1]), expected);
}

#[test]
fn the_last_invocation_wins_a_race_and_later_workgroups_see_earlier_writes() {
    let source = "
        @compute @workgroup_size(70) fn compute(@builtin(global_invocation_id) id: vec3u) {
            if id.x % 700 == 0 { output[1 + id.x / 700] = output[0]; }
            output[0] = id.x + 1;
        }";
    let expected: Vec<u32> = [35_000].into_iter().chain((0..35_000).step_by(700)).collect();
    assert_eq!(run(source, 51, [500, 1, 1]), expected);
}

/// Each invocation gets what those before it left.
#[track_caller]
fn check_atomic(ty: &str, call: &str, update: impl Fn(u32, u32) -> u32) {
    let operand = |i: u32| (i + 1).wrapping_mul(0x9e37_79b9) & 0xf0f0_f0f1;
    let wgsl = format!(
        "var<workgroup> cell: atomic<{ty}>;
        fn answer(i: u32) -> u32 {{
            if i == 0 {{ atomicStore(&cell, 0x0ff0); }}
            let x = {ty}(((i + 1) * 0x9e3779b9) & 0xf0f0f0f1);
            return u32({call});
        }}"
    );
    check(&wgsl, |i| (0..i).map(operand).fold(0x0ff0, &update));
}

#[test]
fn atomics() {
    check_atomic("u32", "atomicLoad(&cell)", |old, _| old);
    check_atomic("u32", "atomicAdd(&cell, x)", u32::wrapping_add);
    check_atomic("i32", "atomicSub(&cell, x)", u32::wrapping_sub);
    check_atomic("u32", "atomicAnd(&cell, x)", |old, x| old & x);
    check_atomic("u32", "atomicOr(&cell, x)", |old, x| old | x);
    check_atomic("u32", "atomicXor(&cell, x)", |old, x| old ^ x);
    check_atomic("u32", "atomicMin(&cell, x >> 20)", |old, x| old.min(x >> 20));
    check_atomic("u32", "atomicMax(&cell, x)", u32::max);
    check_atomic("i32", "atomicMin(&cell, x)", |old, x| (old as i32).min(x as i32) as u32);
    check_atomic("i32", "atomicMax(&cell, x)", |old, x| (old as i32).max(x as i32) as u32);
    check_atomic("u32", "atomicExchange(&cell, x)", |_, x| x);
}

#[test]
fn compare_exchange_fails_only_if_the_values_differ() {
    let wgsl = "
        var<workgroup> owners: array<atomic<u32>, 7>;
        fn answer(i: u32) -> u32 {
            let result = atomicCompareExchangeWeak(&owners[i % 7], 0, i + 1);
            return result.old_value + 100 * u32(result.exchanged);
        }";
    check(wgsl, |i| if i < 7 { 100 } else { i % 7 + 1 });
}
