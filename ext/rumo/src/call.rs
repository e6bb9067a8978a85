//! One call from Ruby, checked against its row in the table of operations.

use std::cell::Cell;
use std::sync::OnceLock;

use magnus::value::Opaque;
use magnus::{RClass, RHash, Ruby, Value, prelude::*};
use rumo_core::types::DType;

use crate::error::{Error, Result};
use crate::interpreter::boundary::Reply;
use crate::interpreter::{Draft, NArray, ruby, values};
use crate::{arguments, classes, collection, placement, strict};

const MOST_KEYWORDS: usize = 10;

pub struct Operation {
    pub name: &'static str,
    /// The least and most positional arguments.
    pub required: usize,
    pub most: usize,
    pub keywords: &'static [&'static str],
    pub takes_block: bool,
    pub run: fn(&Call) -> Result<Value>,
}

/// The Symbols of each operation's keywords, so that a call only has to look them up.
static KEYWORDS: OnceLock<Vec<Vec<Opaque<Value>>>> = OnceLock::new();

pub fn intern_keywords(ruby: &Ruby, operations: &[Operation]) {
    let intern = |operation: &Operation| {
        assert!(operation.keywords.len() <= MOST_KEYWORDS);
        operation.keywords.iter().map(|&name| ruby.sym_new(name).as_value().into()).collect()
    };
    KEYWORDS.get_or_init(|| operations.iter().map(intern).collect());
}

pub struct Call<'a> {
    number: usize,
    operation: &'static Operation,
    pub receiver: Value,
    /// The positional arguments. As many are there as the operation requires.
    pub arguments: &'a [Value],
    /// In the order of the operation's keywords, with nil for those that were not given.
    keywords: Option<&'a [Value; MOST_KEYWORDS]>,
    /// One bit for each of those that was given, even as nil.
    given: u16,
    answer: Cell<Option<Draft>>,
}

impl Call<'_> {
    #[inline]
    pub fn run(
        number: usize,
        operation: &'static Operation,
        receiver: Value,
        arguments: &[Value],
    ) -> Result<Reply> {
        collection::run_if_due()?;
        let keywords;
        let answer = Cell::new(None);
        let mut call = Call { number, operation, receiver, arguments, keywords: None, given: 0, answer };
        if !operation.keywords.is_empty()
            && let Some((&last, positional)) = arguments.split_last()
            && let Some(hash) = RHash::from_value(last).filter(|_| values::keywords_given())
        {
            call.arguments = positional;
            (keywords, call.given) = call.read_keywords(hash)?;
            call.keywords = Some(&keywords);
        }
        if !(operation.required..=operation.most).contains(&call.arguments.len()) {
            return Err(call.wrong_count());
        }
        strict::refuse_if(|| call.ignores_block(), || call.block_complaint())?;
        let result = (operation.run)(&call)?;
        let answer = call.answer.take();
        if !placement::is_needed() {
            return Ok(answer.map_or(Reply::Value(result), Reply::Draft));
        }
        let result = answer.map_or(result, |draft| draft.into_object().value());
        placement::settle_results(&call, result).map(|()| Reply::Value(result))
    }

    /// Ends a method with a new array, whose object is made more cheaply once the method has returned.
    #[inline(always)]
    pub fn answer(&self, draft: Draft) -> Result<Value> {
        self.answer.set(Some(draft));
        Ok(values::nil())
    }

    fn read_keywords(&self, hash: RHash) -> Result<([Value; MOST_KEYWORDS], u16)> {
        let symbols = KEYWORDS.get().map_or(&[][..], |all| &all[self.number]);
        let mut found = [values::nil(); MOST_KEYWORDS];
        let (mut unread, mut given) = (hash.len(), 0);
        for (position, (slot, &symbol)) in found.iter_mut().zip(symbols).enumerate() {
            if unread > 0
                && let Some(value) = values::lookup(hash, ruby().get_inner(symbol))
            {
                (*slot, unread, given) = (value, unread - 1, given | 1 << position);
            }
        }
        if unread == 0 {
            return Ok((found, given));
        }
        let is_unknown =
            |key: &Value| !symbols.iter().any(|&symbol| values::is_same(ruby().get_inner(symbol), *key));
        let unknown = values::entries(hash.funcall("keys", ())?).filter(is_unknown);
        let unknown = unknown.map(values::inspect).collect::<Result<Vec<_>>>()?;
        Err(Error::argument(format!("unknown keyword: {}", unknown.join(", "))))
    }

    #[cold]
    fn wrong_count(&self) -> Error {
        let expected = match (self.operation.required, self.operation.most) {
            (least, usize::MAX) => format!("{least}+"),
            (least, most) if least == most => least.to_string(),
            (least, most) => format!("{least}..{most}"),
        };
        Error::argument(format!(
            "wrong number of arguments (given {}, expected {expected})",
            self.arguments.len()
        ))
    }

    /// The `super` in a subclass passes on a block that the subclass may well use.
    fn ignores_block(&self) -> bool {
        let is_of_subclass =
            |array: NArray| !values::is_same(self.receiver.class(), classes::of_type(array.dtype()));
        !self.operation.takes_block
            && ruby().block_given()
            && !NArray::from_value(self.receiver).is_some_and(is_of_subclass)
    }

    #[cold]
    fn block_complaint(&self) -> String {
        let name = if self.name() == "initialize" { "new" } else { self.name() };
        format!(
            "{name} would ignore the block: compute with whole arrays first, as in (a * a).sum, or use map or to_a"
        )
    }

    pub fn name(&self) -> &'static str {
        self.operation.name
    }

    /// An optional argument, unless it is missing or nil.
    #[inline]
    pub fn optional(&self, position: usize) -> Option<Value> {
        self.arguments.get(position).copied().filter(|value| !value.is_nil())
    }

    /// A keyword's value, unless it is missing or nil.
    #[inline]
    pub fn keyword(&self, name: &str) -> Option<Value> {
        let given = self.keywords?;
        let position = self.operation.keywords.iter().position(|&known| known == name)?;
        Some(given[position]).filter(|value| !value.is_nil())
    }

    #[inline]
    pub fn flag(&self, name: &str) -> bool {
        self.keyword(name).is_some_and(Value::to_bool)
    }

    /// Whether any keyword but this one was given, which spares a search for each of them.
    #[inline]
    pub fn has_keyword_besides(&self, name: &str) -> bool {
        self.given.count_ones() > u32::from(self.keyword(name).is_some())
    }

    pub fn has_keywords(&self) -> bool {
        self.keywords.is_some()
    }

    fn is_given(&self, name: &str) -> bool {
        let position = self.operation.keywords.iter().position(|&known| known == name);
        position.is_some_and(|position| self.given >> position & 1 == 1)
    }

    /// The axis of a method that takes one at `position` or as a keyword: the last unless given,
    /// and none for nil.
    pub fn lane_axis(&self, position: usize) -> Result<Option<i64>> {
        let given = match (self.arguments.len() > position, self.is_given("axis")) {
            (true, _) => self.optional(position),
            (false, true) => self.keyword("axis"),
            (false, false) => return Ok(Some(-1)),
        };
        given.map(arguments::integer).transpose()
    }

    /// The type that `type:` asks a sum or product to be taken in.
    #[inline]
    pub fn working_type(&self) -> Result<Option<DType>> {
        let Some(given) = self.keyword("type") else { return Ok(None) };
        match classes::element_type(RClass::try_convert(given)?)? {
            dtype @ (DType::Bit | DType::Record(_)) => {
                Err(Error::argument(format!("{dtype} cannot hold a sum")))
            }
            dtype => Ok(Some(dtype)),
        }
    }

    /// The receiver of an instance method.
    #[inline(always)]
    pub fn this(&self) -> Result<NArray> {
        arguments::narray(self.receiver)
    }

    /// The receiver of a class method.
    #[inline]
    pub fn class(&self) -> Result<RClass> {
        Ok(RClass::try_convert(self.receiver)?)
    }

    /// The element type of the receiver of a class method.
    #[inline]
    pub fn class_type(&self) -> Result<DType> {
        classes::element_type(self.class()?)
    }
}
