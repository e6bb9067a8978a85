//! A schedule in words.

use super::{Pass, Schedule};
use crate::device::Device;
use crate::graph::{self, Expr, ExprId};
use crate::kernels::Fold;
use crate::plan::{Action, Sink};

/// The inputs and operations of each pass that computing the values now would take.
pub fn explain(expr: &Expr) -> String {
    describe(expr, None)
}

/// Like [`explain`], for the values of the entries of a sparse matrix.
pub fn explain_sparse(values: &Expr, shape: [usize; 2]) -> String {
    describe(values, Some(shape))
}

fn describe(expr: &Expr, sparse_shape: Option<[usize; 2]>) -> String {
    let Schedule { earlier, last } = Schedule::keeping(expr, &graph::reused(expr));
    let passes = 1 + earlier.len();
    let noun = if passes == 1 { "pass" } else { "passes" };
    let subject = match sparse_shape {
        Some(shape) => format!("sparse {}{shape:?}", expr.dtype()),
        None => format!("{}{:?}", expr.dtype(), expr.shape()),
    };
    let heading = format!("{subject} is pending{}, in {passes} {noun}:\n", place(expr.device()));

    let mut listing = Listing { text: heading, ..Listing::default() };
    let of_entries = sparse_shape.map_or_else(Vec::new, |_| values_of_entries(&earlier, &last));
    for (computed, pass) in earlier {
        let driver = sparse_shape.filter(|_| of_entries.contains(&computed.id()));
        let name = listing.list(&pass, driver);
        listing.line(format!("{name} is computed first, at shape {:?}", computed.shape()));
        listing.names.push((computed, name));
    }
    listing.list(&last, sparse_shape);
    listing.text
}

/// Which inputs have a value for each entry, given that the result of the last pass has. The others are dense.
fn values_of_entries(earlier: &[(Expr, Pass)], last: &Pass) -> Vec<ExprId> {
    let ids = |pass: &Pass| unsampled_slots(pass).map(|slot| pass.inputs[slot].id()).collect::<Vec<_>>();
    let mut found = ids(last);
    for (computed, pass) in earlier.iter().rev() {
        if found.contains(&computed.id()) {
            found.extend(ids(pass));
        }
    }
    found
}

fn unsampled_slots(pass: &Pass) -> impl Iterator<Item = usize> {
    (0..pass.inputs.len()).filter(|&slot| pass.pattern_of(slot).is_none())
}

/// The CPU goes without saying.
pub fn place(device: Device) -> String {
    if device.is_cpu() { String::new() } else { format!(" on {device}") }
}

#[derive(Default)]
struct Listing {
    text: String,
    /// Of the arrays in memory, and of the results of the passes so far.
    names: Vec<(Expr, String)>,
    inputs: usize,
    operations: usize,
}

impl Listing {
    /// Gives the name of the pass's result. There is a `sparse_shape` if it runs on the entries of a matrix.
    fn list(&mut self, pass: &Pass, sparse_shape: Option<[usize; 2]>) -> String {
        let shape_of = |slot: usize| sparse_shape.filter(|_| pass.pattern_of(slot).is_none());
        let inputs: Vec<_> =
            pass.inputs.iter().enumerate().map(|(slot, input)| self.input(input, shape_of(slot))).collect();
        if let Some(driver) = sparse_shape.and(unsampled_slots(pass).next()) {
            self.line(format!(
                "{} drives the pass, which visits only its {} entries",
                inputs[driver],
                pass.size()
            ));
        }
        let mut names: Vec<String> = Vec::new();
        for term in &pass.plan.terms {
            names.push(match &term.action {
                Action::Input(slot) => inputs[*slot].clone(),
                Action::Parameter(slot) => pass.parameters[*slot].value().to_string(),
                Action::Position => "position".into(),
                Action::Apply(op, operands) => {
                    let operands: Vec<_> = operands.iter().map(|&operand| names[operand].as_str()).collect();
                    self.operation(&op.name(), &operands.join(", "))
                }
            });
        }
        let output = pass.plan.outputs[0];
        let Sink::Reduce(fold, _) = output.sink else { return names.swap_remove(output.term) };
        let axes: Vec<_> = (0..pass.shape.len()).filter(|&axis| pass.lanes.axes.contains(axis)).collect();
        self.operation(name_of(fold), &format!("{}, axis: {axes:?}", names[output.term]))
    }

    fn input(&mut self, expr: &Expr, sparse_shape: Option<[usize; 2]>) -> String {
        let is_same = |known: &Expr| known.is(expr) || known.is_same_input(expr);
        if let Some((_, name)) = self.names.iter().find(|(known, _)| is_same(known)) {
            return name.clone();
        }
        let name = format!("x{}", self.inputs);
        self.inputs += 1;
        self.line(match sparse_shape {
            Some(shape) => format!("{name} = sparse input {}{shape:?}", expr.dtype()),
            None => format!("{name} = input {}{:?}{}", expr.dtype(), expr.shape(), place(expr.device())),
        });
        self.names.push((expr.clone(), name.clone()));
        name
    }

    fn operation(&mut self, function: &str, operands: &str) -> String {
        let name = format!("t{}", self.operations);
        self.operations += 1;
        self.line(format!("{name} = {function}({operands})"));
        name
    }

    fn line(&mut self, line: String) {
        self.text += &format!("  {line}\n");
    }
}

fn name_of(fold: Fold) -> &'static str {
    match fold {
        Fold::Sum | Fold::ExactSum | Fold::CompensatedSum => "sum",
        Fold::Product => "prod",
        Fold::Extreme { greatest: true, .. } => "max",
        Fold::Extreme { greatest: false, .. } => "min",
        Fold::Position { greatest: true, .. } => "argmax",
        Fold::Position { greatest: false, .. } => "argmin",
    }
}
