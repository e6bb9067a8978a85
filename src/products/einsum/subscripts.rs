//! Which axes of which operands belong together, and which of them the result keeps.

use smallvec::SmallVec;

use super::labels::{LABEL_COUNT, Label, LabelSet, Labels, repeats};
use crate::array::Array;
use crate::error::{Error, Result};
use crate::layout::{MAX_DIMENSIONS, Shape};

/// The axes of an ellipsis take the labels just below this one, so that they line up from the last.
const FIRST_LETTER: Label = MAX_DIMENSIONS as Label;

const ELLIPSIS: &str = "...";

/// The length of the axes that have each label.
pub type Lengths = [usize; LABEL_COUNT];

pub struct Subscripts {
    pub(super) inputs: SmallVec<[Labels; 2]>,
    pub(super) output: Labels,
    pub(super) lengths: Lengths,
}

impl Subscripts {
    /// From Einstein's notation, such as `"ij,jk->ik"`.
    pub fn parse(text: &str, operands: &[Array]) -> Result<Self> {
        let (terms, output) =
            text.split_once("->").map_or((text, None), |(terms, output)| (terms, Some(output)));
        let count = terms.split(',').count();
        if count != operands.len() {
            let given = operands.len();
            return Err(
                Error::Argument(format!("the subscripts are for {count} operands, not {given}")).into()
            );
        }
        let inputs =
            terms.split(',').zip(operands).map(|(term, operand)| input_labels(term, operand.shape()));
        let inputs: SmallVec<[Labels; 2]> = inputs.collect::<Result<_>>()?;
        let output = match output {
            Some(term) => explicit_output(term, &inputs)?,
            None => implicit_output(&inputs),
        };
        Ok(Self { lengths: lengths_of(&inputs, operands)?, inputs, output })
    }

    /// Sums over pairs of an axis of `left` and one of `right`, and keeps all others in their order.
    pub fn pairing(left: &Array, right: &Array, pairs: &[[usize; 2]]) -> Result<Self> {
        let (first, end) = (left.ndim() as Label, (left.ndim() + right.ndim()) as Label);
        let mut inputs = SmallVec::<[Labels; 2]>::from_buf([(0..first).collect(), (first..end).collect()]);
        let mut paired = LabelSet::default();
        for &[one, other] in pairs {
            let pair = LabelSet::of(&[one as Label, first + other as Label]);
            if !(paired & pair).is_empty() {
                return Err(Error::Argument("an axis can be summed over only once".into()).into());
            }
            if left.shape()[one] != right.shape()[other] {
                let (left, right) = (left.shape(), right.shape());
                let message =
                    format!("axis {one} of {left:?} and axis {other} of {right:?} differ in length");
                return Err(Error::Shape(message).into());
            }
            (paired, inputs[1][other]) = (paired | pair, one as Label);
        }
        let output = (0..end).filter(|&label| !paired.contains(label)).collect();
        Ok(Self { lengths: lengths_of(&inputs, [left, right])?, inputs, output })
    }

    pub fn result_shape(&self) -> Shape {
        self.output.iter().map(|&label| self.lengths[usize::from(label)]).collect()
    }

    /// Whether there is no product to take, because some axis is empty.
    pub fn is_empty(&self) -> bool {
        self.lengths.contains(&0)
    }
}

/// The labels of a term's letters, and how many of them come before its ellipsis if it has one.
fn letters_of(term: &str) -> Result<(Labels, Option<usize>)> {
    let (mut labels, mut ellipsis) = (Labels::new(), None);
    let mut rest = term;
    while let Some(character) = rest.chars().next() {
        let mut read = 1;
        match character {
            ' ' => {}
            _ if labels.len() > MAX_DIMENSIONS => {
                return Err(Error::TooManyDimensions { ndim: labels.len(), limit: MAX_DIMENSIONS }.into());
            }
            _ if character.is_ascii_alphabetic() => labels.push(FIRST_LETTER + (character as u8 - b'A')),
            '.' if ellipsis.is_none() && rest.starts_with(ELLIPSIS) => {
                (ellipsis, read) = (Some(labels.len()), ELLIPSIS.len());
            }
            _ => {
                let message = format!("a term has only letters and one \"...\", but there is {character:?}");
                return Err(Error::Argument(message).into());
            }
        }
        rest = &rest[read..];
    }
    Ok((labels, ellipsis))
}

fn name_of(label: Label) -> String {
    label.checked_sub(FIRST_LETTER).map_or(ELLIPSIS.into(), |letter| char::from(b'A' + letter).into())
}

fn input_labels(term: &str, shape: &[usize]) -> Result<Labels> {
    let (mut labels, ellipsis) = letters_of(term)?;
    match (shape.len().checked_sub(labels.len()), ellipsis) {
        (Some(0), _) => {}
        (Some(unnamed), Some(position)) => {
            labels.insert_many(position, FIRST_LETTER - unnamed as Label..FIRST_LETTER)
        }
        _ => {
            return Err(Error::Shape(format!("{:?} does not name the axes of {shape:?}", term.trim())).into());
        }
    }
    Ok(labels)
}

fn all_labels(inputs: &[Labels]) -> LabelSet {
    inputs.iter().fold(LabelSet::default(), |all, labels| all | LabelSet::of(labels))
}

fn explicit_output(term: &str, inputs: &[Labels]) -> Result<Labels> {
    let refusal = |reason: String| Err(Error::Argument(format!("the result {reason}")).into());
    let (all, (mut labels, ellipsis)) = (all_labels(inputs), letters_of(term)?);
    for (position, &label) in labels.iter().enumerate() {
        if !all.contains(label) {
            return refusal(format!("has the subscript {}, which no operand has", name_of(label)));
        }
        if labels[..position].contains(&label) {
            return refusal(format!("has the subscript {} twice", name_of(label)));
        }
    }
    let mut unnamed = all.labels().take_while(|&label| label < FIRST_LETTER);
    match ellipsis {
        Some(position) => labels.insert_many(position, unnamed),
        None if unnamed.next().is_some() => return refusal(format!("needs {ELLIPSIS:?}, as an operand has")),
        None => {}
    }
    Ok(labels)
}

/// The axes of the ellipsis, and then the letters that occur once, in alphabetical order.
fn implicit_output(inputs: &[Labels]) -> Labels {
    let [repeated, _] = repeats(inputs.iter().flatten().map(|&label| LabelSet::of(&[label])));
    all_labels(inputs).labels().filter(|&label| label < FIRST_LETTER || !repeated.contains(label)).collect()
}

/// An axis of length one broadcasts against those of other operands, but not within a diagonal.
fn lengths_of<'a>(inputs: &[Labels], operands: impl IntoIterator<Item = &'a Array>) -> Result<Lengths> {
    let mut lengths = [1; LABEL_COUNT];
    for (labels, operand) in inputs.iter().zip(operands) {
        for (axis, (&label, &len)) in labels.iter().zip(operand.shape()).enumerate() {
            let known = &mut lengths[usize::from(label)];
            let other = match labels[..axis].iter().position(|&earlier| earlier == label) {
                Some(twin) => operand.shape()[twin],
                None if len == 1 || *known == 1 => len,
                None => *known,
            };
            if len != other {
                let name = name_of(label);
                return Err(
                    Error::Shape(format!("the axes {name} have the lengths {other} and {len}")).into()
                );
            }
            if len != 1 {
                *known = len;
            }
        }
    }
    Ok(lengths)
}
