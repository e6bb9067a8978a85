//! Running a program on one tile at a time.
//!
//! A tile's inputs are found once. Its operations then run on one short strip after another, so that
//! their results stay in the first-level cache and memory is kept busy while they compute.
#![allow(unsafe_code)]

mod stages;

use smallvec::{SmallVec, smallvec};

use super::stage::Stage;
use super::transfer::{Region, Rows};
use super::{Program, Register, Span, Tile};
use crate::kernels::{self, End, Link, Sink, WHOLE_BLOCKS};
use crate::memory::CACHE_LINE;
use crate::plan::Action;
use crate::tuning::{FEW_STAGES, STRIP_BYTES};

/// Where the values of one term are: one for each element of the strip, or a single one for all.
///
/// They lie in an input, a constant or a register, none of which moves while a tile is evaluated.
#[derive(Clone, Copy)]
struct Values {
    start: *const u8,
    len: usize,
    is_single: bool,
}

/// Any single value serves for a term that nothing in a strip will use.
static UNUSED: [u64; 2] = [0; 2];

impl Values {
    #[inline]
    fn new(bytes: *const [u8], item: usize) -> Self {
        Self { start: bytes.cast(), len: bytes.len(), is_single: bytes.len() == item }
    }

    fn unused(item: usize) -> Self {
        Self::new(&bytemuck::bytes_of(&UNUSED)[..item], item)
    }

    /// # Safety
    /// The values must be of the current tile, and must not be written while they are borrowed.
    #[inline]
    unsafe fn bytes<'a>(self) -> &'a [u8] {
        // SAFETY: as required of the caller.
        unsafe { std::slice::from_raw_parts(self.start, self.len) }
    }
}

/// An input that has a value for each element of the tile.
struct Stream {
    term: usize,
    start: *const u8,
    item: usize,
    /// Whether it is read where it lies, in an array too large to be in cache.
    is_uncached: bool,
}

/// An input that is read where it lies, a row at a time.
pub(super) struct RowInput<'a> {
    term: usize,
    item: usize,
    rows: Rows<'a>,
    is_uncached: bool,
}

/// What kind of memory a result is written to.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// In cache, as a register is.
    Near,
    /// Not in cache, and so fetched ahead of the stores.
    Cold,
    /// Written past the cache.
    Streamed,
}

/// The state of one thread that runs a [`Program`].
pub(super) struct Evaluator<'p, 'a> {
    program: &'p Program<'a>,
    strip: usize,
    /// A chain prefetches more evenly, and a lone kernel keeps memory busy by itself.
    prefetches_between_stages: bool,
    /// How many shares of the next strip have been asked for during this strip.
    prefetched: usize,
    values: SmallVec<[Values; 8]>,
    streams: SmallVec<[Stream; 4]>,
    registers: SmallVec<[Register; 8]>,
    links: SmallVec<[Link; 12]>,
    uncached: SmallVec<[*const u8; 4]>,
    /// What each input's register holds. A broadcast row is the same from tile to tile.
    gathered: SmallVec<[Option<Region<'a>>; 2]>,
}

impl<'p, 'a> Evaluator<'p, 'a> {
    #[inline(always)]
    pub fn new(program: &'p Program<'a>) -> Self {
        let terms = &program.plan.terms;
        let has_room = program.stages.len() <= FEW_STAGES && program.stages.iter().all(Stage::has_one_result);
        let strip_bytes = if has_room { 2 * STRIP_BYTES } else { STRIP_BYTES };
        Self {
            program,
            strip: strip_bytes / program.widest,
            prefetches_between_stages: program.stages.len() > 1
                && !program.stages.iter().any(Stage::is_chain),
            prefetched: 0,
            values: smallvec![Values::unused(0); terms.len()],
            streams: SmallVec::new(),
            links: SmallVec::new(),
            uncached: SmallVec::new(),
            registers: SmallVec::new(),
            gathered: SmallVec::new(),
        }
    }

    /// The result for `tile` where it already lies, if the plan only reads an input that is contiguous there.
    pub fn in_place(&self, tile: &Tile) -> Option<&'a [u8]> {
        let ([_], [input]) = (&self.program.plan.terms[..], &self.program.inputs[..]) else { return None };
        Region::of(input, tile).borrow()
    }

    /// The result for `tile`, in row-major order.
    pub fn values<'b>(&'b mut self, tile: &Tile, spare: &'b mut Register) -> &'b [u8] {
        if let Some(bytes) = self.in_place(tile) {
            return bytes;
        }
        let len = tile.size() * self.program.dtype.size();
        let out = spare.bytes_mut(len);
        self.write(tile, Span::from(&mut *out), Place::Near);
        out
    }

    /// Writes the result for `tile` to `out` in row-major order. If the program is in place, `out` may be that
    /// tile of an input. It is apart from all inputs otherwise.
    pub fn write(&mut self, tile: &Tile, out: Span, place: Place) {
        let (plan, is_streamed) = (self.program.plan, place == Place::Streamed);
        if let ([_], [input], false) = (&plan.terms[..], &self.program.inputs[..], is_streamed) {
            let region = Region::of(input, tile);
            if region.in_place().is_none_or(|values| values.cast() != out.start().cast_const()) {
                // SAFETY: the only input lies elsewhere.
                region.gather(unsafe { out.bytes_mut() });
            }
            return;
        }
        self.find_inputs(tile);
        self.write_run(tile.size(), out, place);
    }

    /// Like [`Self::write`], a row at a time, for a tile of inputs that all have [`Rows`]. Nothing is gathered.
    pub fn write_rows<'s>(&mut self, tile: &Tile, out: impl Iterator<Item = Span<'s>>, place: Place) {
        let (inputs, len) = (self.find_rows(tile), tile.extent[tile.extent.len() - 1]);
        for (row, out) in out.enumerate() {
            self.enter_row(&inputs, row);
            self.write_run(len, out, place);
        }
    }

    pub fn find_rows(&mut self, tile: &Tile) -> SmallVec<[RowInput<'a>; 8]> {
        let Program { plan, bindings, inputs, .. } = self.program;
        let mut found = SmallVec::new();
        for (number, term) in plan.terms.iter().enumerate() {
            let item = term.dtype.size();
            match term.action {
                Action::Parameter(slot) => {
                    self.values[number] = Values::new(bindings.parameters[slot].bytes(), item)
                }
                Action::Input(slot) => {
                    let (rows, is_uncached) = (Rows::of(&inputs[slot], tile), self.program.is_uncached(slot));
                    found.push(RowInput { term: number, item, rows, is_uncached });
                }
                Action::Apply(..) | Action::Position => {}
            }
        }
        found
    }

    /// Finds the inputs for one of the rows of a tile.
    #[inline]
    pub fn enter_row(&mut self, inputs: &[RowInput], row: usize) {
        self.streams.clear();
        for input in inputs {
            self.set_input(input.term, input.rows.get(row), input.item, input.is_uncached);
        }
    }

    /// Writes the result for the `size` elements whose inputs have been found.
    #[inline(never)]
    pub fn write_run(&mut self, size: usize, out: Span, place: Place) {
        let (item, is_streamed) = (self.program.dtype.size(), place == Place::Streamed);
        assert_eq!(out.len(), size * item);
        // A lone stage that writes straight to `out` has no intermediate result to keep in cache.
        let strip = match self.program.stages {
            [] if is_streamed => size,
            [only] if only.has_one_result() && self.writes_directly(only, is_streamed) => size,
            _ => self.strip,
        };
        // Only whole cache lines can be streamed, so a short first strip leads up to one.
        let lead = if is_streamed { out.start().align_offset(CACHE_LINE) / item * item } else { 0 };
        let (mut first, mut rest) = (0, out);
        while rest.len() > 0 {
            let out;
            (out, rest) = rest.split_at(if first == 0 && lead > 0 { lead } else { strip * item });
            let len = out.len() >> item.trailing_zeros();
            self.enter_strip(first, len);
            first += len;
            self.write_strip(len, out, place);
        }
    }

    /// A kernel can neither stream, nor read the elements that it overwrites.
    fn writes_directly(&self, stage: &Stage, is_streamed: bool) -> bool {
        stage.is_chain() || !(is_streamed || self.program.is_in_place)
    }

    #[inline]
    fn write_strip(&mut self, len: usize, out: Span, place: Place) {
        let is_streamed = place == Place::Streamed;
        let Program { plan, stages, .. } = self.program;
        if let Some((last, earlier)) = stages.split_last() {
            earlier.iter().for_each(|stage| self.run(stage, len));
            match last {
                Stage::Chain(chain) => {
                    assert_eq!(out.len(), len * self.program.dtype.size());
                    let start = out.start();
                    let end = match place {
                        Place::Near => End::Store(start),
                        Place::Cold => End::StoreCold(start),
                        Place::Streamed => End::Stream(start),
                    };
                    // SAFETY: `out` has room, and a store copies any input that it overlaps only in part.
                    return unsafe { self.run_chain(chain, len, Some(end)) };
                }
                Stage::Kernel(term)
                    if self.writes_directly(last, is_streamed)
                        && !self.are_single(plan.terms[*term].operands()) =>
                {
                    // SAFETY: a kernel writes directly only where `out` is no input.
                    return self.apply(*term, unsafe { out.bytes_mut() }, len, place);
                }
                Stage::Kernel(_) => self.run(last, len),
            }
        }
        // SAFETY: the values are in a register or a parameter, or in an input that is being streamed to other
        // memory. No other input is read any more.
        let (values, out) = unsafe { (self.values[plan.terms.len() - 1].bytes(), out.bytes_mut()) };
        match values {
            single if single.len() < out.len() => kernels::fill(single, out),
            values if is_streamed => kernels::stream(values, out),
            values => kernels::copy(values, out),
        }
    }

    /// The two factors for `tile`, if the plan only multiplies two inputs that are contiguous there.
    pub fn factors(&self, tile: &Tile) -> Option<[&'a [u8]; 2]> {
        let whole = |slot: usize| Region::of(&self.program.inputs[slot], tile).borrow();
        self.program.is_product().then(|| Some([whole(0)?, whole(1)?]))?
    }

    /// Gives `sink` the result for `tile` in pieces of whole strips, which it can read while they are at hand.
    pub fn feed(&mut self, tile: &Tile, spare: &mut Register, sink: &mut dyn Sink) {
        if self.program.stages.is_empty() {
            return sink.take(self.values(tile, spare));
        }
        self.find_inputs(tile);
        self.feed_run(tile.size(), spare, sink);
    }

    /// Like [`Self::feed`], for the `size` elements whose inputs have been found.
    pub fn feed_run(&mut self, size: usize, spare: &mut Register, sink: &mut dyn Sink) {
        let (terms, item) = (self.values.len(), self.program.dtype.size());
        for first in (self.sum_into(sink, size)..size).step_by(self.strip) {
            let len = self.strip.min(size - first);
            self.enter_strip(first, len);
            self.program.stages.iter().for_each(|stage| self.run(stage, len));
            // SAFETY: they have just been computed, and no register of this evaluator is written here.
            match unsafe { self.values[terms - 1].bytes() } {
                values if values.len() == len * item => sink.take(values),
                single => {
                    kernels::fill(single, spare.bytes_mut(len * item));
                    sink.take(spare.bytes(len * item));
                }
            }
        }
    }

    /// Lets a plan that is one chain add most of a tile to a sum itself, and gives how many elements it took.
    fn sum_into(&mut self, sink: &mut dyn Sink, size: usize) -> usize {
        let [only @ Stage::Chain(chain)] = self.program.stages else { return 0 };
        let len = size - size % WHOLE_BLOCKS;
        if len == 0 || !only.has_one_result() {
            return 0;
        }
        let Some(sums) = sink.sums() else { return 0 };
        self.enter_strip(0, len);
        // SAFETY: only a sink of doubles has sums, and these are whole blocks.
        unsafe { self.run_chain(chain, len, Some(End::Sum(sums))) };
        len
    }

    /// Finds inputs that are each contiguous, and are to be taken whole.
    pub fn take_whole_inputs(&mut self) {
        let bindings = self.program.bindings;
        self.take_inputs(|slot| {
            let view = &bindings.inputs[slot];
            let range = view.layout().contiguous_bytes(view.dtype().size()).expect("the input is contiguous");
            std::ptr::slice_from_raw_parts(view.buffer().start().wrapping_add(range.start), range.len())
        });
    }

    /// Takes the values of each slot from a run of its own.
    pub fn take_runs(&mut self, runs: &[&'a [u8]]) {
        self.take_inputs(|slot| runs[slot]);
    }

    #[inline(always)]
    fn take_inputs(&mut self, run_of: impl Fn(usize) -> *const [u8]) {
        let Program { plan, bindings, .. } = self.program;
        for (number, term) in plan.terms.iter().enumerate() {
            let bytes: *const [u8] = match term.action {
                Action::Parameter(slot) => bindings.parameters[slot].bytes(),
                Action::Input(slot) => run_of(slot),
                Action::Apply(..) | Action::Position => continue,
            };
            self.set_input(number, bytes, term.dtype.size(), false);
        }
    }

    fn find_inputs(&mut self, tile: &Tile) {
        let Program { plan, bindings, inputs, steps, .. } = self.program;
        self.streams.clear();
        for (number, term) in plan.terms.iter().enumerate() {
            let item = term.dtype.size();
            let mut is_uncached = false;
            let bytes: *const [u8] = match &term.action {
                Action::Apply(..) => continue,
                Action::Position => unreachable!("positions are compiled into an input"),
                Action::Parameter(slot) => bindings.parameters[*slot].bytes(),
                Action::Input(input) => {
                    let (region, len) = (Region::of(&inputs[*input], tile), tile.size() * item);
                    match region.in_place() {
                        Some(bytes) => {
                            is_uncached = self.program.is_uncached(*input);
                            bytes
                        }
                        None => self.gather(*input, region, steps[number].register, len),
                    }
                }
            };
            self.set_input(number, bytes, item, is_uncached);
        }
    }

    /// The `len` bytes of an input in its register, which may have them already.
    fn gather(&mut self, slot: usize, region: Region<'a>, register: usize, len: usize) -> *const [u8] {
        if slot >= self.gathered.len() {
            self.gathered.resize_with(slot + 1, || None);
        }
        if self.gathered[slot].as_ref() != Some(&region) {
            region.gather(self.register(register).bytes_mut(len));
            self.gathered[slot] = Some(region);
        }
        self.register(register).bytes(len)
    }

    /// A plan that is one chain needs none.
    #[inline]
    fn register(&mut self, number: usize) -> &mut Register {
        if number >= self.registers.len() {
            self.registers.resize_with(self.values.len(), Register::default);
        }
        &mut self.registers[number]
    }

    #[inline]
    fn set_input(&mut self, term: usize, bytes: *const [u8], item: usize, is_uncached: bool) {
        self.values[term] = Values::new(bytes, item);
        if bytes.len() > item {
            self.streams.push(Stream { term, start: bytes.cast(), item, is_uncached });
        }
    }

    #[inline]
    fn enter_strip(&mut self, first: usize, len: usize) {
        self.prefetched = 0;
        for &Stream { term, start, item, .. } in &self.streams {
            let start = start.wrapping_add(first * item);
            self.values[term] = Values { start, len: len * item, is_single: len == 1 };
        }
    }
}
