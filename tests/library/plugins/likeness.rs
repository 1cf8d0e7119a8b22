use gridrule::Rules;

use super::edited;

const MODEL: &str = r#"
piece wall "W"
piece gem "R" "G"
body car "A".."C"
mark lit
mark seen
counter fuel 0..9 = 3
counter laps 0..9 = 3
move drive cost 2 chain c: pick c in groups(car), d in sides
  shift c along d
  fuel -= 1
move swap: [x:gem y:gem !wall] -> [y x _] along left
  lit ^= x
  if count(lit) > 1:
    laps += 1
after:
  seen |= near(lit)
goal any(seen & gem)
maximize laps
"#;

const REWORDED: &str = r##"
puzzle "Another title"
counter rounds 0..9 = 3
mark visited "v"
body truck "T".."Z"
counter petrol 0..9 = 3
piece jewel "1" "2"
mark glowing
piece rock "#"
empty "."
style rock "grey"
levels rectangular
levels require any(truck)
let around(r) = near(r)
maximize rounds
move trade: [p:jewel q:jewel !rock] -> [q p _] along left
  glowing = glowing ^ p
  if count(glowing) > 1:
    rounds += 1
move go cost 2 chain t: pick t in groups(truck), way in sides
  shift t along way
  petrol -= 1
goal any(visited & jewel)
after:
  visited |= around(glowing)
heuristic far = count(rock)
"##;

fn rules(text: &str) -> Rules {
    Rules::parse(text).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn reworded_rules_are_alike_and_every_name_is_translated() {
    let like = rules(REWORDED).likeness(&rules(MODEL)).unwrap();
    assert_eq!(["drive", "swap"].map(|name| like.move_name(name).unwrap()), ["go", "trade"]);
    let pieces = ["wall", "gem", "car"].map(|name| like.piece_name(name).unwrap());
    assert_eq!(pieces, ["rock", "jewel", "truck"]);
    assert_eq!(["R", "G"].map(|glyph| like.member_glyph(glyph).unwrap()), ["1", "2"]);
    assert_eq!(["lit", "seen"].map(|name| like.mark_name(name).unwrap()), ["glowing", "visited"]);
    assert_eq!(["fuel", "laps"].map(|name| like.counter_name(name).unwrap()), ["petrol", "rounds"]);
    assert_eq!(like.move_name("go"), None);
}

#[test]
fn any_edit_that_matters_in_play_is_noticed() {
    let model = rules(MODEL);
    for (old, new) in [
        ("cost 2", "cost 3"),
        (" chain c", ""),
        ("piece wall", "grid torus\npiece wall"),
        ("piece wall", "body wall"),
        ("mark lit", "piece spare\nmark lit"),
        (r#""R" "G""#, r#""R" "G" "Y""#),
        ("fuel 0..9", "fuel 0..8"),
        ("laps 0..9 = 3", "laps 0..9 = 4"),
        ("fuel -= 1", "fuel += 1"),
        ("fuel -= 1", "laps -= 1"),
        ("d in sides", "d in up | down"),
        ("along left", "along right"),
        ("!wall", "wall"),
        ("[y x _]", "[y y _]"),
        ("lit ^= x", "lit ^= y"),
        ("> 1", ">= 1"),
        ("near(lit)", "near(seen)"),
        ("after:\n  seen |= near(lit)\n", ""),
        ("seen & gem", "seen & wall"),
        ("goal any(seen & gem)\n", ""),
        ("maximize", "minimize"),
        ("maximize laps", "maximize fuel"),
        ("after:", "move rest: fuel += 1\nafter:"),
    ] {
        assert!(MODEL.contains(old), "{old}");
        let other = rules(&MODEL.replace(old, new));
        assert!(other.likeness(&model).is_none() && model.likeness(&other).is_none(), "{new}");
    }
}

#[test]
fn each_built_in_puzzle_is_like_itself_with_its_moves_in_their_places() {
    for name in Rules::builtin_names() {
        let own = edited(name, &[("puzzle \"", "puzzle \"Not ")]);
        let like = own.likeness(&Rules::builtin(name).unwrap()).expect(name);
        assert!(own.move_names().all(|known| like.move_name(known) == Some(known)), "{name}");
        assert_eq!(own.likeness(&edited("gameball", &[])).is_some(), name == "gameball");
    }
}

/// Pieces that turn into each other in rings, where `order` numbers the places of the rings.
fn rings(lengths: &[usize], order: impl Fn(usize) -> usize) -> Rules {
    let count: usize = lengths.iter().sum();
    let mut text: String = (0..count).map(|at| format!("piece p{at}\n")).collect();
    let mut first = 0;
    for length in lengths {
        for at in 0..*length {
            let (from, to) = (order(first + at), order(first + (at + 1) % length));
            text += &format!("move from{from}: [p{from}] -> [p{to}]\n");
        }
        first += length;
    }
    rules(&(text + "goal none(empty)"))
}

#[test]
fn pieces_that_look_the_same_from_nearby_are_told_apart() {
    let model = rings(&[6, 3, 3], |at| at);
    let like = rings(&[3, 3, 6], |at| at * 5 % 12).likeness(&model).unwrap();
    for at in 0..12 {
        let piece = like.piece_name(&format!("p{at}")).unwrap();
        assert_eq!(like.move_name(&format!("from{at}")).unwrap(), piece.replace('p', "from"));
    }
    assert!(rings(&[6, 6], |at| at).likeness(&model).is_none());
}

#[test]
fn a_search_that_would_never_end_is_cut_short() {
    let model = rings(&[vec![3; 80], vec![6]].concat(), |at| at);
    assert!(rings(&[3; 82], |at| at).likeness(&model).is_none());
    assert!(model.likeness(&rings(&[3; 82], |at| at)).is_none());
    assert!(model.likeness(&model).is_some());
}
