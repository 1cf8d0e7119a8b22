//! Names and operators to typed trees, within the limits on depth and size.

use super::directions::not;
use super::functions::function;
use super::scope::Symbol;
use super::value::{Extent, Tree, Type, Value};
use super::{Checked, Checker};
use crate::grid::{Direction, Directions, Topology};
use crate::rules::limits::{MAX_DEPTH, MAX_NODES};
use crate::rules::syntax::{Expr, Formula, Operator, Span, Spanned, Word};
use crate::rules::{
    Arithmetic, Comparison, Condition, DirectionSet, DirectionsExpr, Layout, NumberExpr,
    RegionExpr, SetOp,
};
use crate::source::Diagnostic;

impl Operator {
    pub(super) fn on_regions(self) -> Option<SetOp> {
        match self {
            Self::Ampersand => Some(SetOp::Intersection),
            Self::Bar => Some(SetOp::Union),
            Self::Minus => Some(SetOp::Difference),
            Self::Caret => Some(SetOp::Toggle),
            _ => None,
        }
    }

    pub(super) fn on_numbers(self) -> Option<Arithmetic> {
        match self {
            Self::Plus => Some(Arithmetic::Add),
            Self::Minus => Some(Arithmetic::Subtract),
            Self::Times => Some(Arithmetic::Multiply),
            Self::Slash => Some(Arithmetic::Divide),
            Self::Percent => Some(Arithmetic::Remainder),
            _ => None,
        }
    }

    /// The types that it can join.
    fn types(self) -> &'static [Type] {
        match self {
            Self::Or | Self::And => &[Type::Condition],
            Self::Compare(Comparison::Equal | Comparison::NotEqual) | Self::Minus => {
                &[Type::Number, Type::Region, Type::Directions]
            }
            Self::Compare(_) | Self::Plus | Self::Times | Self::Slash | Self::Percent => {
                &[Type::Number]
            }
            Self::Bar | Self::Ampersand | Self::Caret => &[Type::Region, Type::Directions],
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn value(&mut self, expr: &Expr<'a>) -> Checked<Value> {
        if self.depth == MAX_DEPTH {
            return Err(self.too_deep(expr.span));
        }
        self.depth += 1;
        let value = match &expr.item {
            Formula::Number(number) => self.literal(*number, expr.span),
            Formula::Name(name) => self.name(*name),
            Formula::Member(name, index) => self.member(*name, index, expr.span),
            Formula::Call(name, given) => self.call(*name, given, expr.span),
            Formula::Quantified(quantified) => self.quantified(quantified, expr.span),
            Formula::Matches(pattern) => self.matches(pattern, expr.span),
            Formula::Not(times, operand) => {
                self.value(operand).and_then(|value| self.negate(value, *times))
            }
            Formula::Chain(first, links) => self.chain(first, links),
        };
        self.depth -= 1;
        value.map(|value| Value { span: expr.span, ..value })
    }

    fn literal(&mut self, number: i64, span: Span) -> Checked<Value> {
        self.node(Tree::Number(NumberExpr::Literal(number)), Extent::LEAF, span)
    }

    /// The extent of so many copies of a tree, each in a case of its own. They are paid for here,
    /// before they are made.
    pub(super) fn repeated(
        &mut self,
        extent: Extent,
        copies: usize,
        span: Span,
    ) -> Checked<Extent> {
        const AROUND_EACH: usize = 3;
        if copies <= 1 {
            return Ok(extent);
        }
        let nodes = (extent.nodes + AROUND_EACH).saturating_mul(copies);
        self.spend(nodes - extent.nodes, span)?;
        Ok(Extent { nodes, depth: extent.depth + AROUND_EACH + copies.ilog2() as usize })
    }

    /// A tree whose root is new.
    pub(super) fn node(&mut self, tree: Tree, extent: Extent, span: Span) -> Checked<Value> {
        if extent.depth > MAX_DEPTH {
            return Err(self.too_deep(span));
        }
        self.spend(1, span)?;
        Ok(Value { tree: Box::new(tree), extent, span })
    }

    fn copy(&mut self, value: &Value, span: Span) -> Checked<Value> {
        self.spend(value.extent.nodes, span)?;
        Ok(value.clone())
    }

    pub(super) fn spend(&mut self, nodes: usize, span: Span) -> Checked<()> {
        self.nodes = self.nodes.saturating_add(nodes);
        if self.nodes <= MAX_NODES {
            return Ok(());
        }
        let cause = format!(
            "the rules are too large: with every `let` written out, they pass the limit of \
             {MAX_NODES} names and operators"
        );
        Err(self.error(span, cause).with_help("keep a much-used value in a mark or a counter"))
    }

    fn too_deep(&self, span: Span) -> Diagnostic {
        let cause = format!(
            "with every `let` written out, this expression is deeper than the limit of {MAX_DEPTH}"
        );
        self.error(span, cause)
            .with_help("each operator of a chain adds a level; split a long chain with parentheses")
    }

    fn name(&mut self, name: Word<'a>) -> Checked<Value> {
        let Some(symbol) = self.scope.get(name).cloned() else {
            let tree = self.constant(name)?;
            return self.node(tree, Extent::LEAF, name.span);
        };
        let tree = match symbol {
            Symbol::Piece(kind) | Symbol::Body(kind) => {
                Tree::Region(RegionExpr::Kinds([kind].into_iter().collect()))
            }
            Symbol::Family(family) => return self.whole_family(name, &family),
            Symbol::Mark(mark) => Tree::Region(RegionExpr::Mark(mark)),
            Symbol::Counter(counter) => Tree::Number(NumberExpr::Counter(counter)),
            Symbol::Cells(slot) => Tree::Region(RegionExpr::Binding(slot)),
            Symbol::Direction(slot) => {
                Tree::Directions(DirectionSet::sure(DirectionsExpr::bound(slot)))
            }
            Symbol::Parameter(position) => Tree::Open(position),
            Symbol::Alias(value) | Symbol::Local(value, _) => return self.copy(&value, name.span),
            Symbol::Step(_) => {
                return Err(self.misused(name, "a value", "a step stands on a line of its own"));
            }
            Symbol::Template(_) => return Err(self.needs_arguments(name)),
            Symbol::Pending => {
                return Err(self
                    .error(name.span, format!("`{}` is bound by this same pattern", name.text))
                    .with_help(format!(
                        "test `{}` after the pattern, as in `where value(x) == value(y)`; for two \
                         pieces of one kind there is also `pick k in kinds(R)`, and then `[k k]`",
                        name.text
                    )));
            }
        };
        self.node(tree, Extent::LEAF, name.span)
    }

    fn constant(&self, name: Word) -> Checked<Tree> {
        let fixed = match name.text {
            "empty" => return Ok(Tree::Region(RegionExpr::Empty)),
            "board" => return Ok(Tree::Region(RegionExpr::Board)),
            "nothing" => return Ok(Tree::Region(RegionExpr::Kinds(Default::default()))),
            "none" => {
                let help = "write `none(REGION)`; the region with no cells is `nothing`";
                return Err(self.needs_arguments(name).with_help(help));
            }
            "placed" => return Ok(Tree::Region(RegionExpr::Placed)),
            "formed" => return Ok(Tree::Condition(Condition::Formed)),
            "sides" => self.rules.topology.sides(),
            "corners" => Directions::DIAGONAL,
            text if function(text).is_some() => return Err(self.needs_arguments(name)),
            text => Direction::from_name(text).ok_or_else(|| self.unknown(name))?.into(),
        };
        if self.rules.topology == Topology::Hex && matches!(name.text, "up" | "down" | "corners") {
            return Err(self
                .error(name.span, format!("a hex grid has no `{}`", name.text))
                .with_help(
                    "its `sides` are left, right, upleft, upright, downleft and downright",
                ));
        }
        if self.rules.layout == Layout::Fences && !fixed.is_within(Directions::ORTHOGONAL) {
            let cause =
                format!("`{}` is diagonal, which `layout fences` does not allow", name.text);
            return Err(self.error(name.span, cause).with_help("take two steps along `sides`"));
        }
        Ok(Tree::Directions(DirectionSet::sure(DirectionsExpr::fixed(fixed))))
    }

    fn negate(&mut self, mut value: Value, times: usize) -> Checked<Value> {
        for _ in 0..times {
            let (extent, span) = (Extent::over([value.extent]), value.span);
            let negation = Condition::Not(Box::new(self.as_condition(value)?));
            value = self.node(Tree::Condition(negation), extent, span)?;
        }
        Ok(value)
    }

    fn chain(
        &mut self,
        first: &Expr<'a>,
        links: &[(Spanned<Operator>, Expr<'a>)],
    ) -> Checked<Value> {
        if let Some(compared) = self.compared_runs(first, links) {
            return compared;
        }
        let mut left = self.value(first)?;
        for (operator, operand) in links {
            let right = self.value(operand)?;
            let joined = self.operand_type(operator, &left, &right)?;
            self.check_mixing(&links[0].0, operator, joined)?;
            left = self.join(operator.item, joined, left, right)?;
        }
        Ok(left)
    }

    /// The type on both sides of an operator; `None` if both are parameters of no known type.
    fn operand_type(
        &self,
        operator: &Spanned<Operator>,
        left: &Value,
        right: &Value,
    ) -> Checked<Option<Type>> {
        let allowed = operator.item.types();
        let types = [self.type_of(left), self.type_of(right)];
        // In `box == 1` it is the region that is wrong, so the first allowed type is preferred.
        if let Some(&shared) = allowed.iter().find(|&&allowed| types.contains(&Some(allowed))) {
            return Ok(Some(shared));
        }
        let Some(found) = types[0].or(types[1]) else {
            return Ok(Some(allowed[0]).filter(|_| allowed.len() == 1));
        };
        let help = match (operator.item, found) {
            (Operator::And | Operator::Or, Type::Region) => {
                "join regions with `&` or `|`, or test each with `any(R)`"
            }
            (Operator::Plus, Type::Region) => "`|` unites regions, and `count(R)` is a number",
            (Operator::Compare(_), Type::Directions) => "directions are compared by `==` and `!=`",
            (_, Type::Directions) => "directions are joined by `|`, `&`, `-` and `^`",
            (_, Type::Condition) => "conditions are joined by `and` and `or`",
            (Operator::Ampersand | Operator::Bar | Operator::Caret, Type::Number) => {
                "numbers are joined by `+`, `-`, `*`, `/` and `%`, and conditions by `and` and `or`"
            }
            _ => return Ok(Some(allowed[0])),
        };
        let cause = format!("`{}` cannot be used on {}", self.text(operator.span), found.noun());
        Err(self.error(operator.span, cause).with_help(help))
    }

    fn check_mixing(
        &self,
        first: &Spanned<Operator>,
        next: &Spanned<Operator>,
        joined: Option<Type>,
    ) -> Checked<()> {
        if first.item == next.item || joined == Some(Type::Number) {
            return Ok(());
        }
        let (a, b) = (self.text(first.span), self.text(next.span));
        Err(self
            .error(next.span, format!("mixing `{a}` and `{b}` needs parentheses"))
            .with_help(format!("write `(x {a} y) {b} z` or `x {a} (y {b} z)`")))
    }

    fn join(
        &mut self,
        operator: Operator,
        joined: Option<Type>,
        left: Value,
        right: Value,
    ) -> Checked<Value> {
        let span = left.span.to(right.span);
        let mut extent = Extent::over([left.extent, right.extent]);
        let tree = match joined {
            Some(Type::Region) => {
                join_regions(operator, self.as_region(left)?, self.as_region(right)?)
            }
            Some(Type::Number) => {
                join_numbers(operator, self.as_number(left)?, self.as_number(right)?)
            }
            Some(Type::Directions) => {
                let (left, right) = (self.as_directions(left)?, self.as_directions(right)?);
                if operator != Operator::Bar && left.constant().and(right.constant()).is_none() {
                    extent = self.repeated(extent, 2 * Direction::ALL.len(), span)?;
                }
                self.join_directions(operator, left, right)
            }
            Some(Type::Condition) => {
                let join = if operator == Operator::And { Condition::And } else { Condition::Or };
                let (left, right) = (self.as_condition(left)?, self.as_condition(right)?);
                Tree::Condition(join(Box::new(left), Box::new(right)))
            }
            None if matches!(operator, Operator::Compare(_)) => Type::Condition.stand_in(),
            None => *left.tree,
        };
        let is_folded = match &tree {
            Tree::Directions(set) => set.constant().is_some(),
            tree => matches!(tree, Tree::Region(RegionExpr::Kinds(_))),
        };
        self.node(tree, if is_folded { Extent::LEAF } else { extent }, span)
    }

    fn join_directions(&self, operator: Operator, a: DirectionSet, b: DirectionSet) -> Tree {
        match (operator, operator.on_regions()) {
            (Operator::Bar, _) => Tree::Directions(a.united(b)),
            (_, Some(operator)) => Tree::Directions(self.combine(operator, &a, &b)),
            (Operator::Compare(Comparison::Equal), _) => Tree::Condition(self.are_same(&a, &b)),
            _ => Tree::Condition(not(self.are_same(&a, &b))),
        }
    }
}

fn join_regions(operator: Operator, left: RegionExpr, right: RegionExpr) -> Tree {
    let combined = match (operator.on_regions(), left, right) {
        (Some(SetOp::Union), RegionExpr::Kinds(a), RegionExpr::Kinds(b)) => {
            RegionExpr::Kinds(a | b)
        }
        (op, a, b) => RegionExpr::Combine(op.unwrap_or(SetOp::Toggle), Box::new(a), Box::new(b)),
    };
    match operator {
        Operator::Compare(Comparison::Equal) => {
            Tree::Condition(Condition::Not(Box::new(Condition::Any(combined))))
        }
        Operator::Compare(_) => Tree::Condition(Condition::Any(combined)),
        _ => Tree::Region(combined),
    }
}

fn join_numbers(operator: Operator, left: NumberExpr, right: NumberExpr) -> Tree {
    let arithmetic = match operator {
        Operator::Compare(comparison) => {
            return Tree::Condition(Condition::Compare(comparison, left, right));
        }
        _ => operator.on_numbers().unwrap_or(Arithmetic::Add),
    };
    Tree::Number(NumberExpr::Arithmetic(arithmetic, Box::new(left), Box::new(right)))
}
