//! The built-in rules that a plugin was written for.

use std::sync::OnceLock;

use crate::error::Error;
use crate::rules::{Likeness, Rules};

pub(super) static GAMEBALL: Model = Model::new("gameball");
pub(super) static FOX_AND_GO_2: Model = Model::new("fox-and-go-2");

/// A built-in puzzle, read once.
pub(super) struct Model {
    name: &'static str,
    rules: OnceLock<Result<Rules, Error>>,
}

impl Model {
    const fn new(name: &'static str) -> Self {
        Self { name, rules: OnceLock::new() }
    }

    pub fn rules(&self) -> Result<Rules, Error> {
        self.rules.get_or_init(|| Rules::builtin(self.name)).clone()
    }

    /// The words that a plugin needs from `rules`, or why it declines them.
    pub fn recognise<T>(
        &self,
        rules: &Rules,
        look_up: impl FnOnce(&Likeness) -> Option<T>,
    ) -> Result<T, String> {
        let model = self.rules().map_err(|error| error.to_string())?;
        rules.likeness(&model).as_ref().and_then(look_up).ok_or_else(|| {
            format!("the rules differ from `{}` in more than names, glyphs and order", self.name)
        })
    }
}
