//! Files that the command writes.

use crate::support::{Folder, ONE_JUMP, Run};

fn folder() -> Folder {
    Folder::new().with("level.txt", ONE_JUMP)
}

fn write_to(path: &str, folder: &Folder) -> Run {
    folder.run(&format!("compare gameball level.txt --strategies bfs --csv {path}"))
}

#[test]
fn a_file_is_replaced_whole_and_nothing_is_left_beside_it() {
    let folder = folder().with("out.csv", "old ".repeat(1000));
    write_to("out.csv", &folder).exits(0).prints("optimal");
    let written = folder.read("out.csv");
    assert!(written.contains("\n1,,bfs,") && !written.contains("old"), "{written}");
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 2);
}

#[test]
fn an_unfit_place_is_refused_before_the_work() {
    let folder = folder();
    std::fs::hard_link(folder.path("level.txt"), folder.path("twin.txt")).unwrap();
    for (path, cause) in [
        ("./level.txt", "already uses"),
        ("twin.txt", "already uses"),
        ("gone/out.csv", "there is no folder gone"),
        (".", "names a folder"),
    ] {
        assert_eq!(write_to(path, &folder).exits(2).tells(cause).stdout, "");
    }
    assert_eq!(folder.read("level.txt"), ONE_JUMP);
}

#[test]
fn a_file_on_standard_input_is_an_input_too() {
    let folder = folder();
    let input = std::fs::File::open(folder.path("level.txt")).unwrap();
    let output = folder.command("compare gameball - --csv level.txt").stdin(input).output();
    Run::from(output.unwrap()).exits(2).tells("already uses");
}

#[test]
fn a_run_with_no_result_leaves_the_old_file() {
    let folder = folder().with("out.csv", "old").with("level.txt", "*x*");
    write_to("out.csv", &folder).exits(2);
    assert_eq!(folder.read("out.csv"), "old");
}

#[cfg(unix)]
#[test]
fn permissions_are_ordinary_and_links_stay_links() {
    let folder = folder().with("real.csv", "");
    let permissions = |name| std::fs::metadata(folder.path(name)).unwrap().permissions();
    write_to("new.csv", &folder).exits(0);
    assert_eq!(permissions("new.csv"), permissions("level.txt"));
    std::os::unix::fs::symlink("real.csv", folder.path("link.csv")).unwrap();
    write_to("link.csv", &folder).exits(0);
    assert!(folder.path("link.csv").is_symlink() && folder.read("real.csv").contains("bfs"));
}
