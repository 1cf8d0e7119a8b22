//! Ways from the start through the quotient, and the moves that play them.

use super::Position;
use super::account::{Account, Interruption};
use super::distances::Distances;
use super::edges::Edge;
use crate::engine::Words;
use crate::search::{Meter, NodeId, Stop};

/// Edges from the start on.
pub(super) type Route = Vec<Edge>;

impl<S: Words> Distances<'_, S> {
    /// The fewest `allowed` moves that lead to an end. None leads on from a dead end, unless the
    /// start is one.
    pub fn route(
        &self,
        allowed: impl Fn(NodeId, Edge) -> bool,
        is_end: impl Fn(NodeId) -> bool,
        meter: &mut Meter,
    ) -> Result<Option<Route>, Stop> {
        let (edges, mut account) = (&self.quotient.edges, Account::new(meter));
        let mut is_seen = account.table(false, edges.nodes())?;
        is_seen[0] = true;
        let is_lost = self.of(NodeId::FIRST).is_none();
        // Each node with the place in this queue of the one before it.
        let (mut queue, mut at) = (vec![(NodeId::FIRST, NodeId::FIRST)], 0);
        while let Some(&(node, _)) = queue.get(at) {
            if is_end(node) {
                let places = NodeId::new(at).lineage(|place| queue[place.index()].1);
                let nodes: Vec<_> = places.map(|place| queue[place.index()].0).collect();
                let edge = |pair: &[NodeId]| {
                    edges.of(pair[0]).find(|&edge| edge.to == pair[1] && allowed(pair[0], edge))
                };
                return Ok(nodes.windows(2).map(edge).collect());
            }
            for edge in edges.of(node).filter(|_| is_lost || self.of(node).is_some()) {
                if !is_seen[edge.to.index()] && allowed(node, edge) {
                    is_seen[edge.to.index()] = true;
                    queue.push((edge.to, NodeId::new(at)));
                }
            }
            at += 1;
            account.spend(edges.of(node).len(), || size_of_val(&queue[..]))?;
        }
        Ok(None)
    }

    /// The position after the fewest moves to a true state, for which `node` stands.
    pub fn position(
        &self,
        node: NodeId,
        state: Option<&S>,
        meter: &mut Meter,
    ) -> Result<Position, Interruption> {
        let route = self.route(|_, _| true, |other| other == node, meter)?;
        self.play(&route.unwrap_or_default(), state, meter)
    }

    /// Has the interpreter play a route, or the image of it that ends in `end`.
    pub fn play(
        &self,
        route: &[Edge],
        end: Option<&S>,
        meter: &mut Meter,
    ) -> Result<Position, Interruption> {
        let mut account = Account::new(meter);
        let states = self.unfold(route, &mut account)?;
        let mirror = self.quotient.space.mirror();
        let symmetry = mirror.zip(end).zip(states.last()).and_then(|((mirror, end), last)| {
            Some((mirror, mirror.images(last).iter().position(|image| image == end)?))
        });
        let turned = |state| match symmetry {
            Some((mirror, index)) => mirror.images(&state).swap_remove(index),
            None => state,
        };
        let (compiled, states): (_, Vec<S>) =
            (&self.quotient.space.compiled, states.into_iter().map(turned).collect());
        let steps = states.iter().zip(route).map(|(state, edge)| (state.words(), Some(edge.rule)));
        let (moves, board) = compiled.replay(steps, &compiled.watch)?;
        account.claim(moves.iter().map(|played| played.bytes()).sum());
        account.check(0)?;
        let cost_left = self.of(route.last().map_or(NodeId::FIRST, |edge| edge.to));
        Ok(Position { moves, board, cost_left })
    }

    /// The true state after each move of a route.
    fn unfold(&self, route: &[Edge], account: &mut Account<'_>) -> Result<Vec<S>, Stop> {
        let (quotient, mut states, mut moves) = (self.quotient, Vec::new(), Vec::new());
        for edge in route {
            let target = quotient.store.state(edge.to);
            quotient
                .list_moves(states.last().unwrap_or(quotient.space.true_start()), &mut moves)?;
            let arrival = moves.drain(..).find(|(next, rule)| {
                *rule == edge.rule && quotient.space.canonical(next.clone()) == *target
            });
            // A move that has gone missing is for the interpreter to reject.
            states.push(arrival.map_or_else(|| target.clone(), |(next, _)| next));
            account.claim(quotient.state_bytes() + size_of::<Edge>());
            account.check(0)?;
        }
        Ok(states)
    }
}
