//! Settles the names whose meaning depends on the inputs.
//!
//! A column of the first input comes before the key of a folder, `query_keys`, `COLUMN:FIELD` and a
//! test of words. This needs a look of its own, since what a plan names helps to detect a format.

use std::sync::Arc;

use urlslice_batch::schema::{Request, UrlNeed};
use urlslice_batch::{Input, InputProfile, Reader};

use super::builder::Plan;
use super::conditions::Condition;
use super::name::{Meaning, Name, Naming};
use super::shard::Partition;
use super::template;
use crate::error::Error;

impl Plan {
    /// The plan, with its names as these inputs mean them. Runs do this by themselves.
    #[doc(hidden)]
    pub fn settled(&self, reader: &Reader, inputs: &mut [Input]) -> Result<Self, Error> {
        if self.naming.is_final {
            return Ok(self.clone());
        }
        let names = self.open_names();
        let as_text = self.spec.keep.iter().chain(&self.spec.sum).map(|name| &**name);
        let columns =
            names.iter().filter(|name| name.meaning == Meaning::Column).map(|name| &*name.typed);
        let is_key = |name: &&str| inputs.iter().any(|input| input.folder_columns().has(name));
        let mut folders: Vec<String> =
            columns.chain(as_text).filter(is_key).map(String::from).collect();
        let yielding = names.iter().filter(|name| name.yields_to_column()).map(|name| &*name.typed);
        let rivals = self.conditions.iter().filter_map(Condition::rival_column);
        let mut columns: Vec<String> =
            yielding.chain(rivals).map(String::from).chain(folders.clone()).collect();
        if columns.is_empty() {
            return self.with_naming(Naming { is_final: true, ..Naming::default() });
        }

        let if_no_columns =
            self.with_naming(Naming { folders: folders.clone(), ..Naming::default() })?;
        let reader = reader.clone().keep(&columns);
        let mut first = if_no_columns.first_with_records(reader.clone(), inputs)?;
        if first
            .as_ref()
            .is_some_and(|first| folders.iter().any(|key| first.schema.has_column(key)))
        {
            // If the name is a column, no folder rules a file out. So the very first file decides.
            first = self.with_naming(Naming::default())?.first_with_records(reader, inputs)?;
        }
        columns.retain(|name| first.as_ref().is_some_and(|first| first.schema.has_column(name)));
        folders.retain(|name| !columns.contains(name));
        self.with_naming(Naming { columns, folders, is_final: first.is_some() })
    }

    /// Whether no row of the input can pass, as the names of its folders show. The plan must be settled.
    #[doc(hidden)]
    pub fn skips(&self, input: &Input) -> bool {
        self.conditions.iter().any(|test| {
            let value = || input.folder_columns().value(&test.subject.typed).map(str::as_bytes);
            test.subject.meaning == Meaning::Folder
                && test.needs_one_cell()
                && !test.passes(value())
        })
    }

    /// The names that may stand for a field or for a column.
    fn open_names(&self) -> Vec<Name> {
        let spec = &self.spec;
        let in_template = spec.template.as_deref().and_then(|text| template::parse(text).ok());
        let fields = spec.fields.iter().filter(|_| self.takes_columns);
        let typed = fields.chain(spec.limits().flat_map(|(key, _)| key)).chain(&spec.distinct);
        let typed =
            typed.map(|name| &**name).chain(in_template.into_iter().flat_map(|(names, _)| names));
        let tested =
            self.conditions.iter().filter(|test| test.takes_columns()).flat_map(Condition::names);
        let partition = spec.partition.as_deref().and_then(|text| Partition::parse(text).ok());
        typed
            .map(|name| Name::of_any(name.into()))
            .chain(tested.cloned())
            .chain(partition.map(|partition| partition.key))
            .collect()
    }

    fn with_naming(&self, naming: Naming) -> Result<Self, Error> {
        let conditions = self.conditions.iter().map(|test| test.settled(&naming));
        Ok(Self { conditions: conditions.collect::<Result<_, _>>()?, naming, ..self.clone() })
    }

    /// A file that its folders rule out is looked at only if all are.
    fn first_with_records(
        &self,
        reader: Reader,
        inputs: &mut [Input],
    ) -> Result<Option<Arc<InputProfile>>, Error> {
        let reader = reader.request(Request { url: UrlNeed::Never, ..Request::default() });
        #[cfg(feature = "arrays")]
        let reader = crate::input::with_columnar(reader);
        let skips_all = inputs.iter().all(|input| self.skips(input));
        for input in inputs.iter_mut().filter(|input| skips_all || !self.skips(input)) {
            match reader.peek(input) {
                Ok(profile) if profile.description.is_empty => {}
                Ok(profile) => return Ok(Some(profile)),
                Err(error) if input.is_stream() => return Err(error.into()),
                // A file's failure comes again if the run reads it.
                Err(_) => break,
            }
        }
        Ok(None)
    }
}
