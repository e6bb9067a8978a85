//! How the threads of a launch share out the elements. It depends on the shape and the plan, and on no device, so
//! neither does the order of a sum.

use rumo_drivers::GROUP_THREADS;

use super::walk::{Extent, Walk};
use crate::plan::{Action, Plan};

/// The names that kernels have for [`Geometry::words`].
pub const WORD_NAMES: [&str; 7] =
    ["LANES", "STEPS", "TEAM_SHIFT", "ARE_LANES_ADJACENT", "LANE_GROUPS", "SPLITS", "SPLIT_STEPS"];

/// With so many bytes of reads under way in each thread, memory is kept busy.
const BATCH_BYTES: usize = 64;
const LARGEST_BATCH: usize = 8;

/// A costlier plan waits for arithmetic and not for memory, and a batch would only lengthen its code.
const MOST_BATCHED_COST: usize = 160;

/// Neighbouring threads read whole cache lines if so many take neighbouring lanes.
const ADJACENT_LANES: usize = 32;

/// The smallest team that reads whole sectors of memory along a lane, and the steps that make it worth having.
const COALESCING_TEAM: usize = 16;
const STEPS_FOR_COALESCING: usize = LARGEST_BATCH;

/// Otherwise a thread takes at least so many steps, which hide the cost of merging.
const STEPS_PER_THREAD: usize = 32;

/// And at most so many, which bounds the rounding error of a sum.
const MOST_STEPS_PER_THREAD: usize = 4096;

/// Lanes are split until there are about so many groups, several times what the largest GPU runs at once.
const ENOUGH_GROUPS: usize = 4096;

/// In a scan, each team goes through the states of all the splits before its own.
const MOST_SCANNED_SPLITS_PER_THREAD: usize = 8;

#[derive(Clone, Copy)]
pub struct Geometry {
    pub lanes: usize,
    steps: usize,
    /// The threads that share a split of a lane: a power of two.
    team: usize,
    are_lanes_adjacent: bool,
    pub splits: usize,
    split_steps: usize,
    /// The steps that a thread reads before it uses one.
    pub batch: usize,
}

impl Geometry {
    /// All elements are the steps of one lane, and each group takes a split of one batch.
    pub fn for_store(walk: &Walk, plan: &Plan) -> Self {
        let (steps, batch) = (walk.extent().steps, batch_for(plan));
        let (team, split_steps) = (GROUP_THREADS, GROUP_THREADS * batch);
        Self {
            lanes: 1,
            steps,
            team,
            are_lanes_adjacent: false,
            splits: steps.div_ceil(split_steps),
            split_steps,
            batch,
        }
    }

    pub fn for_fold(extent: Extent, plan: &Plan) -> Self {
        let whole = Self::unsplit(extent, team_for(extent), batch_for(plan));
        let for_accuracy = extent.steps.div_ceil(whole.team * MOST_STEPS_PER_THREAD);
        whole.split(whole.splits_for_sharing().max(for_accuracy))
    }

    /// For folding the states that the splits of this geometry leave, each split a step.
    pub fn for_merging(&self) -> Self {
        let extent = Extent { lanes: self.lanes, steps: self.splits, are_lanes_adjacent: false };
        Self::unsplit(extent, self.splits.next_power_of_two().min(GROUP_THREADS), LARGEST_BATCH)
    }

    pub fn for_scan(extent: Extent, is_divisible: bool) -> Self {
        if !is_divisible {
            return Self::unsplit(extent, 1, LARGEST_BATCH);
        }
        let whole = Self::unsplit(extent, team_for(extent), LARGEST_BATCH);
        whole.split(whole.splits_for_sharing().min(whole.team * MOST_SCANNED_SPLITS_PER_THREAD))
    }

    fn unsplit(Extent { lanes, steps, are_lanes_adjacent }: Extent, team: usize, batch: usize) -> Self {
        Self { lanes, steps, team, are_lanes_adjacent, splits: 1, split_steps: steps, batch }
    }

    fn splits_for_sharing(&self) -> usize {
        (ENOUGH_GROUPS / self.lane_groups()).min(self.steps / (self.team * STEPS_PER_THREAD))
    }

    /// Into about so many splits, each of whole batches for the whole team, whichever batch the plan has.
    fn split(self, splits: usize) -> Self {
        let split_steps = self.steps.div_ceil(splits.max(1)).next_multiple_of(self.team * LARGEST_BATCH);
        Self { splits: self.steps.div_ceil(split_steps), split_steps, ..self }
    }

    fn lane_groups(&self) -> usize {
        self.lanes.div_ceil(GROUP_THREADS / self.team)
    }

    pub fn groups(&self) -> usize {
        self.lane_groups().saturating_mul(self.splits)
    }

    pub fn words(&self) -> [i64; WORD_NAMES.len()] {
        let (team_shift, are_adjacent) = (self.team.ilog2() as usize, usize::from(self.are_lanes_adjacent));
        [self.lanes, self.steps, team_shift, are_adjacent, self.lane_groups(), self.splits, self.split_steps]
            .map(|word| word as i64)
    }
}

fn batch_for(plan: &Plan) -> usize {
    if plan.cost() > MOST_BATCHED_COST {
        return 1;
    }
    let inputs = plan.terms.iter().filter(|term| matches!(term.action, Action::Input(_)));
    let bytes: usize = inputs.map(|term| term.dtype.size()).sum();
    power_of_two_within(BATCH_BYTES / bytes.max(1)).min(LARGEST_BATCH)
}

fn team_for(Extent { lanes, steps, are_lanes_adjacent }: Extent) -> usize {
    // Threads that there are no lanes for, as far as there is a batch for each. So a short lane is taken in order.
    let spare = GROUP_THREADS / lanes.min(GROUP_THREADS).next_power_of_two();
    let spare = spare.min(power_of_two_within(steps / LARGEST_BATCH));
    let for_work = power_of_two_within(steps / STEPS_PER_THREAD);
    let wanted = match are_lanes_adjacent {
        true => for_work.min(GROUP_THREADS / ADJACENT_LANES),
        false => for_work.max(power_of_two_within(steps / STEPS_FOR_COALESCING).min(COALESCING_TEAM)),
    };
    wanted.clamp(spare, GROUP_THREADS)
}

/// At least one.
fn power_of_two_within(limit: usize) -> usize {
    1 << limit.max(1).ilog2()
}
