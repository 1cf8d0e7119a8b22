//! `gridrule generate`.

use crate::support::{Folder, run};

#[test]
fn what_it_prints_is_a_level_file_that_passes_its_test() {
    let arguments = "generate ice-maze --count 3 --seed 5 --max-nodes 4000 --needs glide --unique";
    let made = run(arguments).exits(0).tells("made 3 levels").tells("the template is level 1");
    assert_eq!(made.stdout, run(&format!("{arguments} --threads 1")).stdout);
    let folder = Folder::new().with("made.txt", &made.stdout);
    folder.run("test ice-maze made.txt").exits(0).prints("Level 3: Generated 3");
}

#[test]
fn a_seed_that_is_drawn_is_named_so_that_the_run_can_be_repeated() {
    let arguments = "generate takuzu --max-nodes 100000";
    let first = run(arguments).exits(0).prints(";; expect solutions 1");
    let seed = first.stderr.split('`').find(|part| part.starts_with("--seed")).unwrap();
    assert_eq!(run(&format!("{arguments} {seed}")).stdout, first.stdout);
}

#[test]
fn levels_that_cannot_be_made_are_explained() {
    let none = run("generate ice-maze --level 1 --count 9 --min-cost 99 --max-nodes 1000").exits(3);
    assert_eq!(
        none.tells("9 levels not made: the node limit was reached, and the highest cost").stdout,
        ""
    );
    run("generate ice-maze --timeout 0").exits(3).tells("the time limit was reached");
    run("generate ice-maze --needs slide").exits(2).tells("glide");
    run("generate ice-maze --count 0").exits(2).tells("1 or more");
    Folder::new().with("none.txt", "").run("generate ice-maze none.txt").exits(2).tells("no level");
}
