//! The least and the most that a number can ever be.

use super::reference::Scope;
use super::scenery::Scenery;
use super::{Setting, State};
use crate::grid::Region;
use crate::rules::{NumberExpr, RegionExpr, SetOp};

/// The bounds of a number that holds no binding, in any state with the scenery of `state`.
/// `None` if some part of it might overflow.
pub(crate) fn of(
    number: &NumberExpr,
    setting: &Setting,
    scenery: &Scenery,
    state: &State,
) -> Option<(i64, i64)> {
    Some(match number {
        NumberExpr::Literal(value) => (*value, *value),
        NumberExpr::Counter(counter) => {
            setting.vocabulary().counters[counter.0].range.clone().into_inner()
        }
        NumberExpr::Count(region) => {
            (0, within(region, scenery, Scope::unbound(setting, state)).len() as i64)
        }
        NumberExpr::Row(_) => (0, setting.grid.height() as i64),
        NumberExpr::Col(_) => (0, setting.grid.width() as i64),
        NumberExpr::Arithmetic(operator, a, b) => {
            let (a, b) = (of(a, setting, scenery, state)?, of(b, setting, scenery, state)?);
            let corners = [(a.0, b.0), (a.0, b.1), (a.1, b.0), (a.1, b.1)];
            corners.into_iter().try_fold((i64::MAX, i64::MIN), |(least, most), (a, b)| {
                operator.apply(a, b).map(|corner| (least.min(corner), most.max(corner)))
            })?
        }
    })
}

/// Cells that a region never goes beyond.
fn within(region: &RegionExpr, scenery: &Scenery, scope: Scope<'_>) -> Region {
    match region {
        _ if scenery.is_constant(region) => scope.region(region),
        RegionExpr::Combine(SetOp::Difference, a, _) => within(a, scenery, scope),
        RegionExpr::Combine(operator, a, b) => {
            let operator = if *operator == SetOp::Intersection { *operator } else { SetOp::Union };
            within(a, scenery, scope)
                .combine(&within(b, scenery, scope), |a, b| operator.apply(a, b))
        }
        _ => scope.setting.grid.cells().clone(),
    }
}
