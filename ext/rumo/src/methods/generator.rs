//! The methods of a `RandomGenerator`.
//!
//! Its state is three Integers in instance variables: a key, and how many draws and children it has had. So `dup`,
//! `freeze` and Ractors treat it like any plain object.

use magnus::{Integer, RArray, RClass, RObject, Value, prelude::*};
use rumo_core::array::Operand;
use rumo_core::random::{Distribution, Draw, Key};
use rumo_core::sampling::{self, Sampler};
use rumo_core::try_vec;
use rumo_core::types::{DType, Scalar};

use crate::call::Call;
use crate::error::{Error, Result};
use crate::interpreter::{NArray, ruby, values};
use crate::{arguments, classes, operands};

#[derive(Clone, Copy)]
pub struct RandomGenerator(RObject);

impl RandomGenerator {
    pub fn new(given: Value) -> Result<Self> {
        let object = RObject::from_value(given).filter(|_| given.is_kind_of(classes::generator()));
        object.map(Self).ok_or_else(|| {
            Error::wrong_type(format!("expected a RandomGenerator, not {}", values::class_name(given)))
        })
    }

    pub fn next_draw(self) -> Result<Draw> {
        Ok(Draw { key: self.key()?, number: self.count("@draws")? })
    }

    fn key(self) -> Result<Key> {
        Ok(Key(self.integer("@key")?.to_u128()?))
    }

    /// Adds one to a counter, and gives what it was. No Ruby code runs between the two, so no two threads get the
    /// same number.
    fn count(self, counter: &str) -> Result<u64> {
        let number = self.integer(counter)?.to_u64()?;
        self.0.ivar_set(counter, number.wrapping_add(1))?;
        Ok(number)
    }

    fn integer(self, name: &str) -> Result<Integer> {
        Integer::from_value(self.0.ivar_get(name)?)
            .ok_or_else(|| Error::wrong_type("uninitialized RandomGenerator"))
    }
}

fn key_value(key: Key) -> Value {
    ruby().integer_from_u128(key.0).as_value()
}

pub fn key_from_seed(call: &Call) -> Result<Value> {
    let given = RArray::try_convert(call.arguments[0])?;
    let mut words = try_vec(given.len())?;
    for word in values::entries(given) {
        words.push(u64::try_convert(word)?);
    }
    Ok(key_value(Key::from_seed(&words)))
}

pub fn next_child_key(call: &Call) -> Result<Value> {
    let generator = RandomGenerator::new(call.receiver)?;
    Ok(key_value(generator.key()?.child(generator.count("@children")?)))
}

pub fn integers(call: &Call) -> Result<Value> {
    sample(call, Distribution::Integers { includes_high: call.flag("endpoint") })
}

pub fn sample(call: &Call, distribution: Distribution) -> Result<Value> {
    let generator = RandomGenerator::new(call.receiver)?;
    // NumPy has the parameters in these places, and a Float would otherwise be cut to a length.
    if call.arguments.iter().any(|&length| values::as_float(length).is_some()) {
        let keywords: Vec<_> = distribution.parameters().iter().map(|(name, _)| format!("{name}:")).collect();
        let message = format!("{} takes a shape first, and then {}", call.name(), keywords.join(" and "));
        return Err(Error::wrong_type(message));
    }
    let shape = (!call.arguments.is_empty()).then(|| arguments::shape(call.arguments)).transpose()?;
    let dtype = match call.keyword("type") {
        Some(class) => classes::element_type(RClass::try_convert(class)?)?,
        None => distribution.natural_type(),
    };
    let read = |&(name, default): &(&str, Option<i128>)| match (call.keyword(name), default) {
        (Some(given), _) => parameter(given, distribution, dtype),
        (None, Some(default)) => Ok(Operand::Scalar(Scalar::Int(default))),
        (None, None) => Err(Error::argument(format!("missing keyword: :{name}"))),
    };
    let parameters = distribution.parameters().iter().map(read).collect::<Result<Vec<_>>>()?;
    let sampler = Sampler::new(distribution, &parameters, shape, dtype)?;
    operands::extracted(sampler.sample(generator.next_draw()?)?)
}

fn parameter(given: Value, distribution: Distribution, dtype: DType) -> Result<Operand> {
    if !matches!(distribution, Distribution::Integers { .. }) {
        return operands::operand(given, DType::DFloat);
    }
    // Bounds in a list keep their own type, in which they can be checked. Only `UInt64` holds the largest.
    let given =
        if RArray::from_value(given).is_some() { operands::to_own_narray(given)?.value() } else { given };
    operands::operand(given, if dtype == DType::UInt64 { dtype } else { DType::Int64 })
}

pub fn distinct_positions(call: &Call) -> Result<Value> {
    let (count, len) = (arguments::count(call.arguments[0])?, arguments::count(call.arguments[1])?);
    if count > len {
        return Err(Error::argument(format!("cannot choose {count} of {len} without replacement")));
    }
    let draw = RandomGenerator::new(call.receiver)?.next_draw()?;
    Ok(NArray::new(sampling::distinct(count, len, draw)?).value())
}
