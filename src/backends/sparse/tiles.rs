//! The values of a plan for a few thousand entries at a time.

use std::ops::Range;

use bytemuck::cast_slice_mut;
use smallvec::SmallVec;

use crate::backends::cpu::{Formula, Register};
use crate::error::Result;
use crate::layout::Axis;
use crate::pattern::{Lines, Pattern, runs};
use crate::plan::{Bindings, Entries, Plan};
use crate::tuning::ENTRIES_PER_TILE;
use crate::types::{DType, Word, with_word};
use crate::view::View;

/// What reading a dense input at one entry costs, in additions.
const SAMPLE_COST: usize = 3;

pub(super) struct Tiles<'a> {
    formula: Formula<'a>,
    inputs: Vec<Input<'a>>,
    nnz: usize,
}

struct Input<'a> {
    item: usize,
    source: Source<'a>,
}

enum Source<'a> {
    /// The value of each entry.
    Values(&'a [u8]),
    Sample(Sample<'a>),
}

/// A dense input that is read at the entries of some lines.
struct Sample<'a> {
    lines: &'a Lines,
    /// From the lowest of its elements to the highest.
    bytes: &'a [u8],
    /// Where the first element lies among those.
    origin: isize,
    major: Axis,
    minor: Axis,
}

impl<'a> Tiles<'a> {
    pub fn new(plan: &Plan, bindings: &'a Bindings, entries: &'a Entries) -> Result<Self> {
        let input = |(slot, view): (usize, &'a View)| {
            let source = match entries.pattern_of(slot) {
                Some(pattern) => Source::Sample(Sample::new(view, pattern)?),
                None => Source::Values(view.bytes().expect("the values of entries lie side by side")),
            };
            Ok(Input { item: view.dtype().size(), source })
        };
        let inputs = bindings.inputs.iter().enumerate().map(input).collect::<Result<_>>()?;
        Ok(Self { formula: Formula::new(plan, bindings)?, inputs, nnz: bindings.size() })
    }

    pub fn nnz(&self) -> usize {
        self.nnz
    }

    pub fn dtype(&self) -> DType {
        self.formula.dtype()
    }

    /// The rough cost of one entry, in additions.
    pub fn cost(&self) -> usize {
        let samples = self.inputs.iter().filter(|input| matches!(input.source, Source::Sample(_)));
        1 + self.formula.cost() + SAMPLE_COST * samples.count()
    }

    /// Fills `out` with the values of the entries from `first` on.
    pub fn write(&self, first: usize, out: &mut [u8]) {
        let (item, mut registers) = (self.dtype().size(), self.registers());
        for (out, start) in out.chunks_mut(ENTRIES_PER_TILE * item).zip((first..).step_by(ENTRIES_PER_TILE)) {
            self.formula.evaluate(&self.read(start..start + out.len() / item, &mut registers), out);
        }
    }

    /// Gives `take` each tile of `entries` with its values, which are in cache.
    pub fn for_each(&self, entries: Range<usize>, take: &mut dyn FnMut(Range<usize>, &[u8])) {
        let (mut registers, mut results) = (self.registers(), Register::default());
        for start in entries.clone().step_by(ENTRIES_PER_TILE) {
            let tile = start..entries.end.min(start + ENTRIES_PER_TILE);
            let inputs = self.read(tile.clone(), &mut registers);
            if let Some(slot) = self.formula.lone_input() {
                take(tile, inputs[slot]);
                continue;
            }
            let values = results.bytes_mut(tile.len() * self.dtype().size());
            self.formula.evaluate(&inputs, values);
            take(tile, values);
        }
    }

    fn registers(&self) -> SmallVec<[Register; 4]> {
        self.inputs.iter().map(|_| Register::default()).collect()
    }

    fn read<'r>(&'r self, tile: Range<usize>, registers: &'r mut [Register]) -> SmallVec<[&'r [u8]; 4]> {
        let read = |(Input { item, source }, register): (&'r Input, &'r mut Register)| match source {
            Source::Values(values) => &values[tile.start * item..tile.end * item],
            Source::Sample(sample) => {
                let out = register.bytes_mut(tile.len() * item);
                with_word!(*item, W => sample.gather::<W>(tile.start, cast_slice_mut(out)));
                &*out
            }
        };
        self.inputs.iter().zip(registers).map(read).collect()
    }
}

impl<'a> Sample<'a> {
    fn new(view: &'a View, pattern: &'a Pattern) -> Result<Self> {
        let layout = view.layout().broadcast_to(&pattern.shape())?;
        let (low, high) = view.layout().span().expect("a matrix with entries is not empty");
        let bytes = view.buffer().bytes_in(low as usize..high as usize + view.dtype().size());
        let [major, minor] = pattern.major_first([0, 1].map(|axis| layout.axes()[axis].clone()));
        Ok(Self { lines: pattern.lines(), bytes, origin: layout.offset() - low, major, minor })
    }

    /// Fills `out` with the elements at the entries from `first` on.
    fn gather<W: Word>(&self, first: usize, out: &mut [W]) {
        let indices = &self.lines.indices()[first..][..out.len()];
        if self.major.stride() == Some(0) {
            return self.gather_in_line(self.origin, indices, out);
        }
        for (line, run) in runs(self.lines.starts(), first..first + out.len()) {
            let place = run.start - first..run.end - first;
            self.gather_in_line(
                self.origin + self.major.offset(line),
                &indices[place.clone()],
                &mut out[place],
            );
        }
    }

    #[inline(always)]
    fn gather_in_line<W: Word>(&self, start: isize, indices: &[u32], out: &mut [W]) {
        let bytes = self.bytes;
        let read = |offset: isize| bytemuck::pod_read_unaligned(&bytes[offset as usize..][..size_of::<W>()]);
        let places = out.iter_mut().zip(indices);
        match &self.minor {
            Axis::Stride(0) => out.fill(read(start)),
            &Axis::Stride(stride) => {
                places.for_each(|(out, &index)| *out = read(start + stride * index as isize))
            }
            Axis::List(list) => {
                let offsets = list.offsets();
                places.for_each(|(out, &index)| *out = read(start + offsets[index as usize]));
            }
        }
    }
}
