//! A colour and a shape for each piece and mark, from its archetype and its `style` line.

use super::colour::*;
use crate::controls::Archetype;
use crate::engine::Setting;
use crate::grid::Direction;
use crate::rules::{Form, Kind, KindSet, Label, MarkId, Meaning, Shape, Style, Tile};
use crate::rules::{Traits, Vocabulary};

const FAMILY: [Colour; 8] = [VERMILION, GREEN, BLUE, YELLOW, PURPLE, SKY, ORANGE, GREY];
/// Cool colours, among which a target stands out.
const CROWD: [Colour; 5] = [SKY, GREEN, BLUE, PURPLE, GREY];
const BESIDE_A_PLAYER: [Colour; 6] = [ORANGE, PURPLE, SKY, VERMILION, YELLOW, GREY];
const WITHOUT_A_PLAYER: [Colour; 6] = [BLUE, ORANGE, GREEN, PURPLE, SKY, YELLOW];
const PROPS: [Shape; 4] = [Shape::Square, Shape::Hexagon, Shape::Diamond, Shape::Circle];
const SPOTS: [(Colour, Shape); 8] = [
    (GREEN, Shape::Ring),
    (ORANGE, Shape::Cross),
    (PURPLE, Shape::Diamond),
    (SKY, Shape::Triangle),
    (VERMILION, Shape::Star),
    (GREY, Shape::Square),
    (BLUE, Shape::Hexagon),
    (YELLOW, Shape::Circle),
];
const LIGHTS: [Colour; 4] = [YELLOW, SKY, PURPLE, GREEN];
const TAGS: [Colour; 4] = [VERMILION, WALL, GREEN, YELLOW];
const ROAMERS: [Colour; 3] = [VERMILION, PURPLE, ORANGE];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Look {
    pub archetype: Archetype,
    pub shape: Shape,
    /// Whether its glyph is written on it.
    pub is_labelled: bool,
    /// Whether its glyph is all that is drawn, as of a digit that was written in.
    pub is_bare: bool,
    pub facing: Option<Direction>,
    /// `None` for bodies that each take a colour of their own.
    colour: Option<Colour>,
}

impl Look {
    fn new(archetype: Archetype, colour: Colour, shape: Shape) -> Self {
        Self {
            archetype,
            shape,
            is_labelled: false,
            is_bare: false,
            facing: None,
            colour: Some(colour),
        }
    }

    fn labelled(self, is_labelled: bool) -> Self {
        Self { is_labelled, ..self }
    }

    /// What faces a direction shows that, and needs no label.
    fn faced(self, facing: Option<Direction>) -> Self {
        Self { facing, is_labelled: self.is_labelled && facing.is_none(), ..self }
    }

    fn styled(self, style: Option<Style>) -> Self {
        let Some(Style { rgba, shape }) = style else { return self };
        Self {
            colour: Some(Colour::from_rgba(rgba)),
            shape: shape.unwrap_or(self.shape),
            is_bare: false,
            ..self
        }
    }

    pub fn colour(&self, label: Label) -> Colour {
        self.colour.unwrap_or_else(|| nth(&CROWD, usize::from(label.0)))
    }

    /// Whether it is drawn once, with the floor, joined to its like.
    pub fn is_backdrop(&self) -> bool {
        self.archetype == Archetype::Wall && self.shape == Shape::Block && !self.is_labelled
    }
}

fn nth<T: Copy>(choices: &[T], index: usize) -> T {
    choices[index % choices.len()]
}

/// By [`Kind`].
pub(crate) fn of_pieces(setting: &Setting, archetypes: &[Archetype]) -> Vec<Look> {
    let vocabulary = setting.vocabulary();
    let has_player = archetypes.contains(&Archetype::Player);
    // A piece looks the same whichever way it faces.
    let first_facing = |kind| vocabulary.facings(kind).iter().next().unwrap_or(kind);
    let class = |kind: Kind| match vocabulary.piece(kind) {
        piece if piece.traits.facing.is_some() => (archetypes[kind.index()], Form::Single),
        piece => (archetypes[kind.index()], piece.form),
    };
    let distinct: Vec<_> = vocabulary.kinds().filter(|&kind| first_facing(kind) == kind).collect();
    let look = |member: Kind| {
        let kind = first_facing(member);
        let peers: Vec<_> = distinct.iter().copied().filter(|&k| class(k) == class(kind)).collect();
        let (rank, has_peers) = (peers.partition_point(|&peer| peer < kind), peers.len() > 1);
        let (archetype, form) = class(kind);
        let look = match (archetype, form) {
            (_, Form::FamilyMember) => {
                // Like places in two families get one colour, as a key and its door should.
                let name = |&kind: &Kind| &vocabulary.piece(kind).name;
                let mut families = peers.chunk_by(|a, b| name(a) == name(b)).enumerate();
                let (place, own) = families.find(|of| of.1.contains(&kind)).unwrap_or_default();
                let is_numeral =
                    |&kind: &Kind| vocabulary.piece(kind).glyphs.iter().any(|it| is_number(it));
                let is_bare = setting.rules().pencil.is_some() && own.iter().any(is_numeral);
                let look =
                    Look::new(archetype, member_colour(setting, kind, own), nth(&PROPS, place));
                Look { is_bare, ..look.labelled(true) }
            }
            (Archetype::Wall, _) => {
                Look::new(archetype, nth(&[WALL, GREY, WALL.edge()], rank), Shape::Block)
            }
            (Archetype::Player, _) => Look::new(archetype, nth(&CROWD, rank + 2), Shape::Circle),
            (Archetype::Target, _) => {
                let shape = if form == Form::Body { Shape::Square } else { Shape::Circle };
                Look::new(archetype, nth(&FAMILY, rank), shape).labelled(true)
            }
            (_, Form::Body) => Look {
                archetype,
                shape: Shape::Square,
                is_labelled: true,
                is_bare: false,
                facing: None,
                colour: None,
            },
            _ if has_player => Look::new(archetype, nth(&BESIDE_A_PLAYER, rank), nth(&PROPS, rank))
                .labelled(has_peers),
            _ => Look::new(archetype, nth(&WITHOUT_A_PLAYER, rank), Shape::Circle)
                .labelled(has_peers),
        };
        look.labelled(look.is_labelled || is_numbered(vocabulary, kind, archetypes))
            .faced(vocabulary.piece(member).traits.facing)
            .styled(vocabulary.piece(member).style)
    };
    vocabulary.kinds().map(look).collect()
}

fn is_number(glyph: &str) -> bool {
    glyph.chars().all(char::is_numeric)
}

/// Whether it is one of several walls, or of several other pieces, whose glyphs are numbers. A lone
/// number is only a code, as in a maze of ones and zeros.
fn is_numbered(vocabulary: &Vocabulary, kind: Kind, archetypes: &[Archetype]) -> bool {
    let has_number = |kind| vocabulary.piece(kind).glyphs.first().is_some_and(|it| is_number(it));
    let is_wall = |kind: Kind| archetypes[kind.index()] == Archetype::Wall;
    let is_like = |other| other != kind && is_wall(other) == is_wall(kind) && has_number(other);
    has_number(kind) && vocabulary.kinds().any(is_like)
}

/// A few members get a hue each. Many get a ramp, spread over those that the level uses.
fn member_colour(setting: &Setting, kind: Kind, members: &[Kind]) -> Colour {
    let place = members.partition_point(|&member| member < kind);
    // In a pencil puzzle they have no order, and neighbours must differ: the hues come round again, paler.
    if members.len() <= FAMILY.len() || setting.rules().pencil.is_some() {
        let hue = nth(&FAMILY, place);
        return if (place / FAMILY.len()).is_multiple_of(2) {
            hue
        } else {
            hue.towards(FLOOR, 0.55)
        };
    }
    let present: KindSet = setting.start.pieces.iter().flatten().copied().collect();
    let used: Vec<_> = members.iter().filter(|&&member| present.contains(member)).collect();
    let rank = used.partition_point(|&&member| member < kind);
    Colour::ranked(rank, used.len().max(rank + 1))
}

/// The glyph of an empty cell that has this mark alone.
pub(super) fn glyph_of(vocabulary: &Vocabulary, mark: MarkId) -> Option<&str> {
    let tile = Tile { marks: [mark].into_iter().collect(), ..Tile::default() };
    vocabulary.glyphs.get(&Meaning::Cell(tile)).map(String::as_str)
}

/// A mark is labelled where a colour and an emblem would not say which it is: beside others like
/// it, or if it is a number.
fn needs_label(vocabulary: &Vocabulary, mark: MarkId, archetypes: &[Archetype]) -> bool {
    let (archetype, glyph) = (archetypes[mark.0], glyph_of(vocabulary, mark));
    let is_peer = |&other: &usize| {
        archetypes[other] == archetype
            && (archetype == Archetype::Spot || glyph_of(vocabulary, MarkId(other)).is_some())
    };
    let has_peers = (0..archetypes.len()).filter(is_peer).count() > 1;
    let has_own_shape = vocabulary.marks[mark.0].style.is_some_and(|style| style.shape.is_some());
    let is_legible = |glyph: &str| glyph.contains(|c| !" .,:;'`_".contains(c));
    match (archetype, glyph) {
        (_, None) if vocabulary.marks[mark.0].traits.value.is_some() => true,
        (_, None) if vocabulary.tags.contains(mark) => false,
        (_, Some(glyph)) if is_number(glyph) => has_peers || archetype == Archetype::Spot,
        (Archetype::Roamer, _) | (Archetype::Light, None) => false,
        _ => has_peers && !has_own_shape && glyph.is_none_or(is_legible),
    }
}

/// By [`MarkId`].
pub(crate) fn of_marks(setting: &Setting, archetypes: &[Archetype]) -> Vec<Look> {
    let vocabulary = setting.vocabulary();
    // The marks of a family that faces differ only in that. Their values count up from 1.
    let first_facing = |mark: usize| match vocabulary.marks[mark].traits {
        Traits { value: Some(value), facing: Some(_) } => mark + 1 - value as usize,
        _ => mark,
    };
    let look = |(index, &archetype): (usize, &Archetype)| {
        let is_rival =
            |&other: &usize| archetypes[other] == archetype && first_facing(other) == other;
        let rank = (0..first_facing(index)).filter(is_rival).count();
        let (colour, shape) = match archetype {
            _ if vocabulary.tags.contains(MarkId(index)) => {
                let tags = vocabulary.tags.iter().filter(|tag| first_facing(tag.0) == tag.0);
                (
                    nth(&TAGS, tags.take_while(|tag| tag.0 < first_facing(index)).count()),
                    Shape::Circle,
                )
            }
            Archetype::Light => (nth(&LIGHTS, rank), Shape::Block),
            Archetype::Roamer => (nth(&ROAMERS, rank), Shape::Diamond),
            _ => nth(&SPOTS, rank),
        };
        Look::new(archetype, colour, shape)
            .labelled(needs_label(vocabulary, MarkId(index), archetypes))
            .faced(vocabulary.marks[index].traits.facing)
            .styled(vocabulary.marks[index].style)
    };
    archetypes.iter().enumerate().map(look).collect()
}
