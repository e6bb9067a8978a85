//! Random permutations.

use super::Picked;
use crate::array::Array;
use crate::error::Result;
use crate::memory::Scratch;
use crate::tuning::WORK_PER_TASK;
use crate::{fill, threads};

/// A copy with the slices along `axis` in the order that `permutation` gives for their number.
pub fn shuffled(
    array: &Array,
    axis: usize,
    permutation: impl FnOnce(usize) -> Result<Array>,
) -> Result<Array> {
    if array.size() == 0 {
        return array.copy();
    }
    Picked::slices(array, permutation(array.shape()[axis])?, axis)?.gather()
}

/// A permutation from the generator that `srand` seeds.
pub fn shared_permutation(len: usize) -> Result<Array> {
    let mut places = Scratch::<i64>::new(len)?;
    for (task, places) in places.chunks_mut(WORK_PER_TASK).enumerate() {
        fill::with_generator(|generator| {
            for (place, choices) in places.iter_mut().zip((task * WORK_PER_TASK) as u64 + 1..) {
                *place = generator.below(choices) as i64;
            }
        });
        threads::checkpoint()?;
    }
    permutation_from(places)
}

/// Fisher and Yates's shuffle, inside out: each new number takes its place, which is at most itself, and the holder
/// of that goes last. With the places drawn first, the reads at random do not wait for each other.
pub fn permutation_from(places: Scratch<i64>) -> Result<Array> {
    let (len, mut order) = (places.len(), places);
    threads::for_each_in_order(len.div_ceil(WORK_PER_TASK), len, |task| {
        let order = &mut order[..len.min((task + 1) * WORK_PER_TASK)];
        for last in task * WORK_PER_TASK..order.len() {
            let place = order[last] as usize;
            order[last] = order[place];
            order[place] = last as i64;
        }
    })?;
    Array::from_elements(&[len], order)
}
