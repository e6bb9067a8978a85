//! The Python dictionary in a header: `{'descr': '<f8', 'fortran_order': False, 'shape': (2, 3), }`.

use crate::error::Result;
use crate::formats::{excerpt, refuse};

pub(super) struct Fields<'a> {
    pub descr: &'a str,
    pub fortran_order: bool,
    pub shape: Vec<usize>,
}

pub(super) fn parse(text: &str) -> Result<Fields<'_>> {
    let mut cursor = Cursor { rest: text };
    let (mut descr, mut fortran_order, mut shape) = (None, None, None);
    cursor.expect("{")?;
    while !cursor.accept("}") {
        let key = cursor.string()?;
        cursor.expect(":")?;
        match key {
            "descr" if cursor.accept("[") => {
                return refuse("the .npy file holds a structured array; save each field as its own array");
            }
            "descr" => descr = Some(cursor.string()?),
            "fortran_order" => fortran_order = Some(cursor.boolean()?),
            "shape" => shape = Some(cursor.tuple()?),
            _ => return refuse(format!("the .npy header has the unknown key {}", excerpt(key))),
        }
        cursor.end_item("}")?;
    }
    if !cursor.rest.trim().is_empty() {
        return cursor.expected("its end");
    }
    match (descr, fortran_order, shape) {
        (Some(descr), Some(fortran_order), Some(shape)) => Ok(Fields { descr, fortran_order, shape }),
        _ => refuse("the .npy header lacks one of descr, fortran_order and shape"),
    }
}

struct Cursor<'a> {
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    fn accept(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        let after = self.rest.strip_prefix(token);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.accept(token) { Ok(()) } else { self.expected(&excerpt(token)) }
    }

    fn expected<T>(&self, what: &str) -> Result<T> {
        refuse(format!("the .npy header is corrupt: expected {what} at {}", excerpt(self.rest.trim())))
    }

    /// Passes the comma after an item, which only the last one may lack.
    fn end_item(&mut self, closing: &str) -> Result<()> {
        if self.rest.trim_start().starts_with(closing) { Ok(()) } else { self.expect(",") }
    }

    fn string(&mut self) -> Result<&'a str> {
        self.accept("u"); // Python 2 marks Unicode strings.
        for quote in ["'", "\""] {
            if let Some((text, rest)) = self.rest.strip_prefix(quote).and_then(|s| s.split_once(quote)) {
                self.rest = rest;
                return Ok(text);
            }
        }
        self.expected("a string")
    }

    fn boolean(&mut self) -> Result<bool> {
        if self.accept("True") {
            Ok(true)
        } else if self.accept("False") {
            Ok(false)
        } else {
            self.expected("True or False")
        }
    }

    fn tuple(&mut self) -> Result<Vec<usize>> {
        let mut lengths = Vec::new();
        self.expect("(")?;
        while !self.accept(")") {
            let rest = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
            let Ok(length) = self.rest[..self.rest.len() - rest.len()].parse() else {
                return self.expected("the length of an axis");
            };
            lengths.push(length);
            self.rest = rest;
            self.accept("L"); // Python 2 marks long integers.
            self.end_item(")")?;
        }
        Ok(lengths)
    }
}
