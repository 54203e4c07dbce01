//! The grammar of `oc get -l`.

use std::iter::Peekable;
use std::vec::IntoIter;

use thiserror::Error;

use super::{Condition, Selector, Test};
use crate::meta::Space;
use crate::order;
use crate::text::{Text, quoted};
use crate::validate::{self, Invalid};

const SYMBOLS: [&str; 9] = ["==", "!=", "=", "!", "(", ")", ",", "<", ">"];
const BLANKS: [char; 4] = [' ', '\t', '\r', '\n'];

#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum SelectorError {
    #[error("Expected {expected}, found {found}.")]
    Syntax { expected: &'static str, found: String },
    #[error("{0}")]
    Key(Invalid),
    #[error("{0} Such a value can only be in an annotation.")]
    Value(Invalid),
}

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Word(&'a str),
    Symbol(&'static str),
    End,
}

use Token::{End, Symbol, Word};

fn tokens(mut text: &str) -> Vec<Token<'_>> {
    let ends_word = |c: char| BLANKS.contains(&c) || SYMBOLS.iter().any(|symbol| symbol.starts_with(c));
    let mut tokens = Vec::new();
    loop {
        text = text.trim_start_matches(BLANKS);
        if text.is_empty() {
            return tokens;
        }
        let symbol = SYMBOLS.into_iter().find(|symbol| text.starts_with(symbol));
        let (head, rest) = text.split_at(symbol.map(str::len).or_else(|| text.find(ends_word)).unwrap_or(text.len()));
        tokens.push(symbol.map_or(Word(head), Symbol));
        text = rest;
    }
}

fn unexpected<T>(expected: &'static str, token: Token<'_>) -> Result<T, SelectorError> {
    let found = match token {
        Word(text) | Symbol(text) => quoted(text),
        End => "the end".into(),
    };
    Err(SelectorError::Syntax { expected, found })
}

struct Parser<'a>(Peekable<IntoIter<Token<'a>>>);

impl<'a> Parser<'a> {
    fn take(&mut self) -> Token<'a> {
        self.0.next().unwrap_or(End)
    }

    fn peek(&mut self) -> Token<'a> {
        self.0.peek().copied().unwrap_or(End)
    }

    fn skip(&mut self, symbol: &'static str) -> bool {
        self.0.next_if_eq(&Symbol(symbol)).is_some()
    }

    fn at_end_of_condition(&mut self) -> bool {
        matches!(self.peek(), End | Symbol(","))
    }

    fn condition(&mut self) -> Result<Condition, SelectorError> {
        let negated = self.skip("!");
        let key = match self.take() {
            Word(key) => key,
            other => return unexpected("a label key", other),
        };
        validate::key(Space::Label, key).map_err(SelectorError::Key)?;
        let test = if negated { Test::Absent } else { self.test()? };
        Ok(Condition { space: Space::Label, key: key.into(), test })
    }

    fn test(&mut self) -> Result<Test, SelectorError> {
        if self.at_end_of_condition() {
            return Ok(Test::Exists);
        }
        Ok(match self.take() {
            Symbol("=" | "==") => Test::Equals(self.value()?),
            Symbol("!=") => Test::NotEquals(self.value()?),
            Symbol(">") => Test::Greater(self.number()?),
            Symbol("<") => Test::Less(self.number()?),
            Word("in") => Test::In(self.values()?),
            Word("notin") => Test::NotIn(self.values()?),
            other => return unexpected("=, !=, in, notin, < or >", other),
        })
    }

    fn value(&mut self) -> Result<Text, SelectorError> {
        if self.at_end_of_condition() {
            return Ok(Text::default());
        }
        match self.take() {
            Word(value) => label_value(value),
            other => unexpected("a value", other),
        }
    }

    fn number(&mut self) -> Result<i64, SelectorError> {
        let token = self.peek();
        match self.value().map(|value| value.parse()) {
            Ok(Ok(number)) => Ok(number),
            _ => unexpected("a whole number from 0 up", token),
        }
    }

    fn values(&mut self) -> Result<Vec<Text>, SelectorError> {
        if !self.skip("(") {
            return unexpected("“(”", self.peek());
        }
        let mut values = Vec::new();
        let mut closed = self.skip(")");
        while !closed {
            match self.take() {
                Word(value) => {
                    values.push(label_value(value)?);
                    closed = self.skip(")");
                    if !closed && self.peek() != Symbol(",") {
                        return unexpected("“,” or “)”", self.peek());
                    }
                }
                // A comma with no value beside it stands for the empty value. The server takes two
                // commas at once, after which it wants more than a closing bracket.
                Symbol(",") => {
                    closed = self.skip(")");
                    if closed || self.skip(",") || values.is_empty() {
                        values.push(Text::default());
                    }
                }
                other => return unexpected("a value", other),
            }
        }
        if values.is_empty() {
            values.push(Text::default());
        }
        order::sort_by(&mut values, Ord::cmp);
        values.dedup();
        Ok(values)
    }
}

fn label_value(value: &str) -> Result<Text, SelectorError> {
    validate::value(Space::Label, value).map_err(SelectorError::Value)?;
    Ok(value.into())
}

pub fn parse(text: &str) -> Result<Selector, SelectorError> {
    let mut parser = Parser(tokens(text).into_iter().peekable());
    let mut conditions = Vec::new();
    while parser.peek() != End {
        if !conditions.is_empty() && !parser.skip(",") {
            return unexpected("“,” between conditions", parser.peek());
        }
        conditions.push(parser.condition()?);
    }
    Ok(Selector::new(conditions))
}
