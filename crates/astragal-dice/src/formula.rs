//! Arithmetic over named values, with no dice.

use std::fmt;
use std::mem::take;
use std::sync::Arc;

use crate::dice::Pool;
use crate::error::{ParseError, Problem};
use crate::ratio::Ratio;
use crate::syntax::{self, Binary, Language, Unary};

/// A calculation that is read once and worked out exactly, many times. It displays as it was written.
///
/// It has whole numbers and decimals, `+ - * /` (and `x` or `×`), brackets, `< <= > >= == !=`, `and`, `or`,
/// `if(condition, then, otherwise)`, `min`, `max`, `ceil`, `floor`, `round` and `abs`. A test gives 1 or 0, and
/// anything but 0 counts as true. Nothing is rounded unless the formula says so, and a `%` after a value is ignored.
///
/// ```
/// use astragal_dice::{Formula, Ratio};
///
/// let formula = Formula::parse("ceil((CON + SIZ) / 2)", &["CON", "SIZ"])?;
/// assert_eq!(formula.value(|slot| [12, 15][slot].into()), Ratio::from(14));
/// # Ok::<(), astragal_dice::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formula {
    text: Arc<str>,
    root: Node,
}

impl Formula {
    /// Reads `text`, resolving each name, whatever its case, to its index in `names`.
    pub fn parse(text: &str, names: &[&str]) -> Result<Self, ParseError> {
        let mut root = Node::default();
        syntax::parse(Slots(names), text, 0..text.len(), &mut root)?;
        Ok(Self { text: text.trim().into(), root })
    }

    /// Works the formula out without allocating. `slot` gives the value of the name at an index; it is not asked for
    /// names that an `if`, `and` or `or` passes over.
    #[inline]
    pub fn value(&self, slot: impl Fn(usize) -> Ratio) -> Ratio {
        self.root.value(&slot)
    }

    /// Whether it has a name at any index that `which` picks.
    pub fn reads(&self, which: impl Fn(usize) -> bool) -> bool {
        self.root.reads(&which)
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Node {
    Number(Ratio),
    Slot(usize),
    Operation(Arc<Operation>),
}

#[derive(Debug, PartialEq, Eq)]
enum Operation {
    Unary(Unary, Node),
    Binary(Binary, Node, Node),
    Choice { condition: Node, then: Node, otherwise: Node },
}

impl Default for Node {
    fn default() -> Self {
        Self::Number(Ratio::ZERO)
    }
}

impl Node {
    fn reads(&self, which: &impl Fn(usize) -> bool) -> bool {
        match self {
            Self::Number(_) => false,
            Self::Slot(index) => which(*index),
            Self::Operation(operation) => match &**operation {
                Operation::Unary(_, operand) => operand.reads(which),
                Operation::Binary(_, left, right) => left.reads(which) || right.reads(which),
                Operation::Choice { condition, then, otherwise } => {
                    [condition, then, otherwise].iter().any(|it| it.reads(which))
                }
            },
        }
    }

    // Inlined into `Operation::value`, so that leaves cost no call.
    #[inline(always)]
    fn value(&self, slot: &impl Fn(usize) -> Ratio) -> Ratio {
        match self {
            Self::Number(number) => *number,
            Self::Slot(index) => slot(*index),
            Self::Operation(operation) => operation.value(slot),
        }
    }
}

impl Operation {
    fn value(&self, slot: &impl Fn(usize) -> Ratio) -> Ratio {
        match self {
            Self::Unary(op, operand) => op.apply(operand.value(slot)),
            Self::Binary(op, left, right) => op.apply(left.value(slot), || right.value(slot)),
            Self::Choice { condition, then, otherwise } => {
                if condition.value(slot) == Ratio::ZERO { otherwise } else { then }.value(slot)
            }
        }
    }

    /// The node for this operation: just its answer, if that depends on no name.
    fn into_node(self) -> Node {
        match self {
            Self::Unary(op, Node::Number(number)) => Node::Number(op.apply(number)),
            Self::Binary(op, Node::Number(left), Node::Number(right)) => Node::Number(op.apply(left, || right)),
            _ => Node::Operation(Arc::new(self)),
        }
    }
}

/// The language of formulas, in which a name stands for its index.
struct Slots<'a>(&'a [&'a str]);

impl Language for Slots<'_> {
    type Value = Node;

    fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().copied()
    }

    fn name(&self, blank: &mut Node, index: usize) {
        *blank = Node::Slot(index);
    }

    fn number(blank: &mut Node, number: Ratio) {
        *blank = Node::Number(number);
    }

    fn pool(_: &mut Node, _: Pool) -> Result<(), Problem> {
        Err(Problem::DiceInFormula)
    }

    fn unary(op: Unary, value: &mut Node) -> Result<(), Problem> {
        *value = Operation::Unary(op, take(value)).into_node();
        Ok(())
    }

    fn binary(op: Binary, left: &mut Node, right: &mut Node) -> Result<(), Problem> {
        if op == Binary::Divide && *right == Node::Number(Ratio::ZERO) {
            return Err(Problem::DivisionByZero);
        }
        *left = Operation::Binary(op, take(left), take(right)).into_node();
        Ok(())
    }

    fn choice(condition: Node, then: Node, otherwise: Node) -> Result<Node, Problem> {
        Ok(Operation::Choice { condition, then, otherwise }.into_node())
    }
}
