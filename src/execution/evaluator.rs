//! Running a plan on one tile at a time.

use smallvec::{SmallVec, smallvec};

use super::transfer::Region;
use super::{Action, Plan, Register, Tile, View};
use crate::error::Result;
use crate::kernels::{self, Op};
use crate::layout::Layout;

/// A plan made ready to run: its inputs laid over the axes that are walked, and registers given out.
pub struct Program<'a> {
    plan: &'a Plan,
    pub(super) inputs: SmallVec<[Source; 2]>,
    steps: SmallVec<[Step; 8]>,
}

pub(super) struct Source {
    pub view: View,
    /// The result overwrites these very elements, so they may not be read in place.
    pub is_overwritten: bool,
}

#[derive(Clone, Copy)]
struct Step {
    register: usize,
    guard: Option<Guard>,
}

/// Only one branch of a `Select` needs a term: the one for this value of the mask.
#[derive(Clone, Copy, PartialEq)]
struct Guard {
    mask: usize,
    value: bool,
}

impl<'a> Program<'a> {
    /// `arrange` turns a layout of the plan's shape into one over the axes that are walked.
    pub fn new(plan: &'a Plan, arrange: impl Fn(Layout) -> Result<Layout>) -> Result<Self> {
        let mut inputs = SmallVec::new();
        for input in &plan.inputs {
            let layout = arrange(input.view.layout().broadcast_to(&plan.shape)?)?;
            inputs.push(Source { view: input.view.with_layout(layout)?, is_overwritten: false });
        }
        let mut steps =
            (0..plan.terms.len()).map(|register| Step { register, guard: None }).collect::<SmallVec<_>>();
        if plan.terms.len() > 4 {
            share_registers(plan, &mut steps);
        }
        if plan.terms.iter().any(|term| matches!(term.action, Action::Apply(Op::Select, _))) {
            find_guards(plan, &mut steps);
        }
        Ok(Self { plan, inputs, steps })
    }

    pub fn evaluator(&self) -> Evaluator<'_> {
        Evaluator {
            program: self,
            places: smallvec![Place::Skipped; self.steps.len()],
            registers: self.steps.iter().map(|_| Register::default()).collect(),
            gathered: self.inputs.iter().map(|_| None).collect(),
        }
    }
}

/// Lets an operation reuse the register of one that is no longer needed, so that long plans stay in cache.
/// Inputs keep their own, as their contents may serve the next tile too.
fn share_registers(plan: &Plan, steps: &mut [Step]) {
    let operands = |term: usize| match &plan.terms[term].action {
        Action::Apply(_, operands) => &operands[..],
        _ => &[],
    };
    let mut last_use: SmallVec<[usize; 16]> = smallvec![0; steps.len()];
    for term in 0..steps.len() {
        operands(term).iter().for_each(|&operand| last_use[operand] = term);
    }
    let mut free: SmallVec<[usize; 8]> = SmallVec::new();
    for term in (0..steps.len()).filter(|&term| !operands(term).is_empty()) {
        steps[term].register = free.pop().unwrap_or(term);
        for &operand in operands(term) {
            let register = steps[operand].register;
            if last_use[operand] == term && !operands(operand).is_empty() && !free.contains(&register) {
                free.push(register);
            }
        }
    }
}

/// A term gets a guard if all its uses are under that same guard, and the mask is known before it.
fn find_guards(plan: &Plan, steps: &mut [Step]) {
    let mut is_used = vec![false; steps.len()];
    for (user, term) in plan.terms.iter().enumerate().rev() {
        steps[user].guard = steps[user].guard.filter(|guard| guard.mask < user);
        let Action::Apply(op, operands) = &term.action else { continue };
        for (position, &operand) in operands.iter().enumerate() {
            let guard = match (op, position) {
                (Op::Select, 0 | 1) => Some(Guard { mask: operands[2], value: position == 0 }),
                _ => steps[user].guard,
            };
            let agrees = !is_used[operand] || steps[operand].guard == guard;
            steps[operand].guard = guard.filter(|_| agrees);
            is_used[operand] = true;
        }
    }
}

/// Where a term's values for the current tile are: one for each element, or a single one for all.
#[derive(Clone, Copy)]
enum Place<'a> {
    Memory(&'a [u8]),
    Register { number: usize, len: usize },
    Skipped,
}

/// The state of one thread that runs a [`Program`].
pub struct Evaluator<'a> {
    program: &'a Program<'a>,
    places: SmallVec<[Place<'a>; 8]>,
    registers: SmallVec<[Register; 8]>,
    /// What each input's register holds. A broadcast row is the same from tile to tile.
    gathered: SmallVec<[Option<Region<'a>>; 2]>,
}

impl<'a> Evaluator<'a> {
    /// Writes the result for `tile` to `out`, in row-major order.
    pub fn write(&mut self, tile: &Tile, out: &mut [u8]) {
        let last = self.run_operands(tile);
        self.finish(last, tile, out);
    }

    /// The result for `tile`, in row-major order; read in place if the plan is only a contiguous input.
    pub fn values<'b>(&'b mut self, tile: &Tile, spare: &'b mut Register) -> &'b [u8] {
        let len = tile.size() * self.program.plan.dtype().size();
        if let ([_], [input]) = (&self.program.plan.terms[..], &self.program.inputs[..])
            && let Some(bytes) = Region::of(&input.view, tile).in_place().filter(|bytes| bytes.len() == len)
        {
            return bytes;
        }
        let out = spare.bytes_mut(len);
        self.write(tile, out);
        out
    }

    /// Runs every term but the last, and gives the number of that one.
    fn run_operands(&mut self, tile: &Tile) -> usize {
        let Program { plan, steps, .. } = self.program;
        let last = plan.terms.len() - 1;
        let size = tile.size();
        for (number, term) in plan.terms[..last].iter().enumerate() {
            self.places[number] = match &term.action {
                _ if steps[number].guard.is_some_and(|guard| !self.is_open(guard)) => Place::Skipped,
                Action::Constant(cell) => Place::Memory(cell.bytes()),
                Action::Read(input) => self.read(*input, steps[number].register, tile),
                Action::Apply(op, operands) => {
                    let len = term.dtype.size() * if self.are_single(operands) { 1 } else { size };
                    let number = steps[number].register;
                    let mut register = std::mem::take(&mut self.registers[number]);
                    self.apply(*op, operands, register.bytes_mut(len));
                    self.registers[number] = register;
                    Place::Register { number, len }
                }
            };
        }
        last
    }

    fn finish(&self, last: usize, tile: &Tile, out: &mut [u8]) {
        let term = &self.program.plan.terms[last];
        match &term.action {
            Action::Constant(cell) => kernels::fill(cell.bytes(), out),
            Action::Read(input) => Region::of(&self.program.inputs[*input].view, tile).gather(out),
            Action::Apply(op, operands) if self.are_single(operands) => {
                let mut single = crate::types::Cell::zero(term.dtype);
                self.apply(*op, operands, single.bytes_mut());
                kernels::fill(single.bytes(), out);
            }
            Action::Apply(op, operands) => self.apply(*op, operands, out),
        }
    }

    fn read(&mut self, input: usize, number: usize, tile: &Tile) -> Place<'a> {
        let source = &self.program.inputs[input];
        let region = Region::of(&source.view, tile);
        if !source.is_overwritten
            && let Some(bytes) = region.in_place()
        {
            return Place::Memory(bytes);
        }
        let len = tile.size() * source.view.dtype().size();
        if self.gathered[input].as_ref() != Some(&region) {
            region.gather(self.registers[number].bytes_mut(len));
            self.gathered[input] = Some(region);
        }
        Place::Register { number, len }
    }

    #[inline]
    fn bytes(&self, term: usize) -> &[u8] {
        /// Any single value serves for a term that nothing in this tile will use.
        static ANY: [u64; 2] = [0; 2];
        match self.places[term] {
            Place::Memory(bytes) => bytes,
            Place::Register { number, len } => self.registers[number].bytes(len),
            Place::Skipped => &bytemuck::bytes_of(&ANY)[..self.program.plan.terms[term].dtype.size()],
        }
    }

    #[inline]
    fn are_single(&self, terms: &[usize]) -> bool {
        terms.iter().all(|&term| self.bytes(term).len() == self.program.plan.terms[term].dtype.size())
    }

    fn is_open(&self, guard: Guard) -> bool {
        let wanted = |bits: &[u8]| bits.iter().fold(false, |any, &bit| any | ((bit != 0) == guard.value));
        !matches!(self.places[guard.mask], Place::Skipped) && self.bytes(guard.mask).chunks(256).any(wanted)
    }

    #[inline]
    fn apply(&self, op: Op, operands: &[usize], out: &mut [u8]) {
        let bytes =
            std::array::from_fn(|position| operands.get(position).map_or(&[][..], |&term| self.bytes(term)));
        let exists = kernels::run(op, self.program.plan.terms[operands[0]].dtype, bytes, out);
        assert!(exists, "a plan holds only operations that exist");
    }
}
