use std::cmp::Ordering;
use std::fmt::Debug;

use bytemuck::{cast_slice, pod_read_unaligned};

use super::keys::Key;
use super::quicksort::Part;
use super::tasks::SHORTEST_TASK;
use super::{Sortable, argsort, kernels, middles, sort};
use crate::simd::{self, InstructionSet};

/// Bits that look random and depend on `index` alone.
fn noise(index: usize) -> u64 {
    let mixed = (index as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let mixed = (mixed ^ (mixed >> 31)).wrapping_mul(0xD6E8_FEB8_6659_FD93);
    mixed ^ (mixed >> 32)
}

/// Bit patterns by position. As floats they include NaNs of both signs.
const PATTERNS: [fn(usize) -> u64; 9] = [
    noise,
    |index| noise(index) % 3,
    |index| (noise(index) % 2000).wrapping_sub(1000),
    |index| index as u64,
    |index| !(index as u64),
    |_| 7,
    |index| ((noise(index) % 100) as f64).to_bits(),
    // One outlier, so that all the others tie in an index sort's first digit.
    |index| if index == 1 { 1 << 62 } else { noise(index) % 5000 },
    |index| {
        [0, 1 << 63, 1 << 31, u64::MAX, u64::MAX >> 1, 0xFFF0 << 48, 0x7F80_0000][noise(index) as usize % 7]
    },
];

fn generate<T: Sortable>(pattern: fn(usize) -> u64, len: usize) -> Vec<T> {
    (0..len).map(|index| pod_read_unaligned(&pattern(index).to_le_bytes()[..size_of::<T>()])).collect()
}

fn nan_last<T: Sortable + PartialOrd>(a: T, b: T) -> Ordering {
    a.partial_cmp(&b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan()))
}

fn bit_patterns<T: Sortable>(values: &[T]) -> Vec<T::Key> {
    let mut patterns = cast_slice(values).to_vec();
    patterns.sort_unstable();
    patterns
}

fn check<T: Sortable + PartialOrd + Debug>(values: &[T], lane: usize) {
    let mut sorted = values.to_vec();
    sort(&mut sorted, lane).unwrap();
    let mut positions = vec![-1; values.len()];
    argsort(values, lane, &mut positions).unwrap();
    let [kept, skipped] = [false, true].map(|skip_nan| {
        let mut out = vec![[T::zeroed(); 2]; values.len() / lane];
        middles(&mut values.to_vec(), lane, skip_nan, &mut out).unwrap();
        out
    });

    let same = |a: &[T], b: &[T]| a.iter().zip(b).all(|(&a, &b)| nan_last(a, b).is_eq());
    for (index, values) in values.chunks(lane).enumerate() {
        let mut order: Vec<i64> = (0..lane as i64).collect();
        order.sort_by(|&a, &b| nan_last(values[a as usize], values[b as usize]));
        assert!(positions[index * lane..][..lane] == order, "argsort of {lane}");

        let expected: Vec<T> = order.iter().map(|&position| values[position as usize]).collect();
        let sorted = &sorted[index * lane..][..lane];
        assert!(same(sorted, &expected), "sort of {lane}");
        assert!(bit_patterns(sorted) == bit_patterns(values), "values kept in {lane}");

        let numbers = expected.partition_point(|value| !value.is_nan());
        let middle = [expected[numbers.saturating_sub(1) / 2], expected[numbers / 2]];
        assert!(same(&skipped[index], &middle), "middles of {lane}: {:?}", skipped[index]);
        assert!(same(&kept[index], &if numbers < lane { [expected[numbers]; 2] } else { middle }));
    }
}

fn check_shapes<T: Sortable + PartialOrd + Debug>(shapes: &[(usize, usize)]) {
    for pattern in PATTERNS {
        for &(lanes, lane) in shapes {
            check(&generate::<T>(pattern, lanes * lane), lane);
        }
    }
}

#[test]
fn every_type_agrees_with_a_comparison_sort() {
    let shapes = [(3, 1), (20, 2), (40, 3), (80, 4), (9, 5), (4, 33), (2, 300), (1, 2500)];
    check_shapes::<i8>(&shapes);
    check_shapes::<u8>(&shapes);
    check_shapes::<i16>(&shapes);
    check_shapes::<u16>(&shapes);
    check_shapes::<i32>(&shapes);
    check_shapes::<u32>(&shapes);
    check_shapes::<i64>(&shapes);
    check_shapes::<u64>(&shapes);
    check_shapes::<f32>(&shapes);
    check_shapes::<f64>(&shapes);
}

#[test]
fn work_that_is_split_among_tasks_agrees_too() {
    let shapes = [(1, 2 * SHORTEST_TASK + 5), (SHORTEST_TASK / 30, 33)];
    check_shapes::<f64>(&shapes);
    check_shapes::<u8>(&shapes[..1]);
}

#[test]
fn nothing_to_sort_is_no_error() {
    for lane in [0, 5, 1 << 30] {
        assert!(sort::<f32>(&mut [], lane).is_ok());
        assert!(argsort::<f32>(&[], lane, &mut []).is_ok());
        assert!(middles::<f32>(&mut [], lane, true, &mut []).is_ok());
    }
}

fn instruction_sets() -> Vec<InstructionSet> {
    let sets = [InstructionSet::Baseline, *simd::instruction_set()].into_iter();
    #[cfg(target_arch = "x86_64")]
    let sets = sets.chain(pulp::x86::V3::try_new().map(InstructionSet::Avx2));
    sets.collect()
}

fn check_kernels<K: Key + Sortable>() {
    for len in (0..70).chain((70..2200).step_by(61)) {
        let keys = generate::<K>(noise, len);
        let mut expected = keys.clone();
        expected.sort_unstable();
        for set in instruction_sets() {
            let (mut sampled, mut halved) = (keys.clone(), keys.clone());
            Part::new(&mut sampled, 0..len).settle(kernels::on(&set));
            Part::new(&mut halved, 0..len).without_sampling().settle(kernels::on(&set));
            assert!(sampled == expected && halved == expected, "{len} keys on {set:?}");
        }
    }
}

#[test]
fn every_instruction_set_and_pivot_rule_sorts() {
    check_kernels::<i8>();
    check_kernels::<i16>();
    check_kernels::<i32>();
    check_kernels::<i64>();
}
