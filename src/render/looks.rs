//! A colour and a shape for each piece and mark, from its role and its `style` line.

use super::colour::*;
use super::roles::{self, Role};
use crate::engine::Setting;
use crate::rules::{Form, Kind, KindSet, Label, Shape, Style};

const FAMILY: [Colour; 8] = [VERMILION, GREEN, BLUE, YELLOW, PURPLE, SKY, ORANGE, GREY];
/// Cool colours, among which a lead stands out.
const CROWD: [Colour; 5] = [SKY, GREEN, BLUE, PURPLE, GREY];
const BESIDE_A_PLAYER: [Colour; 6] = [ORANGE, PURPLE, SKY, VERMILION, YELLOW, GREY];
const WITHOUT_A_PLAYER: [Colour; 6] = [BLUE, ORANGE, GREEN, PURPLE, SKY, YELLOW];
const PROPS: [Shape; 4] = [Shape::Square, Shape::Hexagon, Shape::Diamond, Shape::Circle];
const SPOTS: [(Colour, Shape); 5] = [
    (GREEN, Shape::Ring),
    (ORANGE, Shape::Cross),
    (PURPLE, Shape::Diamond),
    (SKY, Shape::Triangle),
    (VERMILION, Shape::Star),
];
const LIGHTS: [Colour; 4] = [YELLOW, SKY, PURPLE, GREEN];
const ROAMERS: [Colour; 3] = [VERMILION, PURPLE, ORANGE];

#[derive(Clone, Copy, Debug)]
pub(super) struct Look {
    pub role: Role,
    pub shape: Shape,
    /// Whether its glyph is written on it.
    pub is_labelled: bool,
    /// `None` for bodies that each take a colour of their own.
    colour: Option<Colour>,
}

impl Look {
    fn new(role: Role, colour: Colour, shape: Shape) -> Self {
        Self { role, shape, is_labelled: false, colour: Some(colour) }
    }

    fn labelled(self, is_labelled: bool) -> Self {
        Self { is_labelled, ..self }
    }

    fn styled(self, style: Option<Style>) -> Self {
        let Some(Style { rgba, shape }) = style else { return self };
        Self { colour: Some(Colour::from_rgba(rgba)), shape: shape.unwrap_or(self.shape), ..self }
    }

    pub fn colour(&self, label: Label) -> Colour {
        self.colour.unwrap_or_else(|| nth(&CROWD, usize::from(label.0)))
    }

    /// Whether it is drawn once, with the floor, joined to its like.
    pub fn is_masonry(&self) -> bool {
        self.role == Role::Wall && self.shape == Shape::Block
    }
}

fn nth<T: Copy>(choices: &[T], index: usize) -> T {
    choices[index % choices.len()]
}

/// By [`Kind`].
pub(super) fn of_pieces(setting: &Setting) -> Vec<Look> {
    let (vocabulary, roles) = (setting.vocabulary(), roles::of_pieces(setting));
    let has_player = roles.contains(&Role::Player);
    let casting = |kind: Kind| (roles[kind.index()], vocabulary.piece(kind).form);
    let look = |kind: Kind| {
        let peers: Vec<_> = vocabulary.kinds().filter(|&k| casting(k) == casting(kind)).collect();
        let (rank, has_peers) = (peers.partition_point(|&peer| peer < kind), peers.len() > 1);
        let (role, form) = casting(kind);
        let look = match (role, form) {
            (_, Form::FamilyMember) => {
                Look::new(role, member_colour(setting, kind, &peers), Shape::Square).labelled(true)
            }
            (Role::Wall, _) => Look::new(role, nth(&[WALL, GREY, WALL.edge()], rank), Shape::Block),
            (Role::Player, _) => Look::new(role, nth(&CROWD, rank + 2), Shape::Circle),
            (Role::Lead, _) => {
                let shape = if form == Form::Body { Shape::Square } else { Shape::Circle };
                Look::new(role, nth(&FAMILY, rank), shape).labelled(true)
            }
            (_, Form::Body) => Look { role, shape: Shape::Square, is_labelled: true, colour: None },
            _ if has_player => {
                Look::new(role, nth(&BESIDE_A_PLAYER, rank), nth(&PROPS, rank)).labelled(has_peers)
            }
            _ => Look::new(role, nth(&WITHOUT_A_PLAYER, rank), Shape::Circle).labelled(has_peers),
        };
        look.styled(vocabulary.piece(kind).style)
    };
    vocabulary.kinds().map(look).collect()
}

/// A few members get a hue each. Many get a ramp, spread over those that the level uses.
fn member_colour(setting: &Setting, kind: Kind, members: &[Kind]) -> Colour {
    if members.len() <= FAMILY.len() {
        return FAMILY[members.partition_point(|&member| member < kind)];
    }
    let present: KindSet = setting.start.pieces.iter().flatten().copied().collect();
    let used: Vec<_> = members.iter().filter(|&&member| present.contains(member)).collect();
    let rank = used.partition_point(|&&member| member < kind);
    Colour::ranked(rank, used.len().max(rank + 1))
}

/// By [`MarkId`](crate::rules::MarkId).
pub(super) fn of_marks(setting: &Setting) -> Vec<Look> {
    let roles = roles::of_marks(setting);
    let look = |(index, &role): (usize, &Role)| {
        let rank = roles[..index].iter().filter(|&&earlier| earlier == role).count();
        let (colour, shape) = match role {
            Role::Light => (nth(&LIGHTS, rank), Shape::Block),
            Role::Roamer => (nth(&ROAMERS, rank), Shape::Diamond),
            _ => nth(&SPOTS, rank),
        };
        Look::new(role, colour, shape).styled(setting.vocabulary().marks[index].style)
    };
    roles.iter().enumerate().map(look).collect()
}
