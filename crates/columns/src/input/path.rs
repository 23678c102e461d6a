//! Reaches a value inside structs, lists and maps, by a path such as `request.headers.Referer.0`.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, OffsetSizeTrait, UInt64Array};
use arrow_schema::{ArrowError, DataType, Field, FieldRef, Fields};
use urlslice_batch::schema::ColumnId;

use super::strings::{TextColumn, as_text};

/// A column of a file, or a value inside one.
#[derive(Clone)]
pub(super) struct Path {
    /// The column's index in the file, or `None` if the file lacks it.
    pub root: Option<usize>,
    steps: Vec<PathStep>,
    pub field: FieldRef,
    /// The file's leaves, which are its Parquet columns, that hold the value.
    pub leaves: Range<usize>,
    /// Those that hold the keys of maps on the way.
    pub key_leaves: Vec<usize>,
}

#[derive(Clone)]
enum PathStep {
    /// By name, since a struct that is read in part has fewer.
    Member(String),
    /// From 0.
    Element(usize),
    Key(String),
}

impl Path {
    pub fn of(columns: &Fields, id: &ColumnId) -> Self {
        let found = match id {
            ColumnId::Index(root) => Some(Self::of_column(columns, *root)),
            ColumnId::Path(text) => Self::find(columns, text),
            _ => None,
        };
        let (steps, key_leaves) = (Vec::new(), Vec::new());
        found.unwrap_or(Self {
            root: None,
            steps,
            field: Field::new("", DataType::Null, true).into(),
            leaves: 0..0,
            key_leaves,
        })
    }

    fn of_column(columns: &Fields, root: usize) -> Self {
        let (field, leaves) = (columns[root].clone(), leaves_of(columns, root, 0));
        Self { root: Some(root), steps: Vec::new(), field, leaves, key_leaves: Vec::new() }
    }

    /// Where names hold dots themselves, the longest that leads anywhere wins.
    pub fn find(columns: &Fields, text: &str) -> Option<Self> {
        members_at_start(columns, text)
            .find_map(|(root, rest)| Self::of_column(columns, root).follow(rest))
    }

    fn follow(self, rest: Option<&str>) -> Option<Self> {
        let Some(text) = rest else { return Some(self) };
        let step = |step, field: &FieldRef, leaves| {
            let steps = [&self.steps[..], &[step]].concat();
            Self { steps, field: field.clone(), leaves, ..self.clone() }
        };
        match self.field.data_type() {
            DataType::Struct(members) => {
                members_at_start(members, text).find_map(|(index, rest)| {
                    let leaves = leaves_of(members, index, self.leaves.start);
                    let member = &members[index];
                    step(PathStep::Member(member.name().clone()), member, leaves).follow(rest)
                })
            }
            DataType::List(item) | DataType::LargeList(item) | DataType::FixedSizeList(item, _) => {
                let (index, rest) = cuts(text).next()?;
                step(PathStep::Element(index.parse().ok()?), item, self.leaves.clone()).follow(rest)
            }
            DataType::Map(entry, _) => {
                let DataType::Struct(pair) = entry.data_type() else { return None };
                let value = pair.get(1)?;
                // The schema does not name the keys, so the shortest that leads anywhere wins.
                cuts(text).find_map(|(key, rest)| {
                    let leaves = leaves_of(pair, 1, self.leaves.start);
                    let mut path = step(PathStep::Key(key.to_owned()), value, leaves);
                    path.key_leaves.extend(leaves_of(pair, 0, self.leaves.start));
                    path.follow(rest)
                })
            }
            _ => None,
        }
    }

    /// Each row's value, from the array of the root. It is null where anything on the way is.
    pub fn values(&self, root: &ArrayRef) -> Result<ArrayRef, ArrowError> {
        self.steps.iter().try_fold(root.clone(), |array, step| step.values(&array))
    }
}

impl PathStep {
    fn values(&self, array: &ArrayRef) -> Result<ArrayRef, ArrowError> {
        let mismatch = || ArrowError::SchemaError("a column does not fit the file's schema".into());
        match (self, array.data_type()) {
            (Self::Member(name), DataType::Struct(_)) => {
                let member = array.as_struct().column_by_name(name).ok_or_else(mismatch)?;
                if array.null_count() == 0 { Ok(member.clone()) } else { pick(array, member, Some) }
            }
            (&Self::Element(index), DataType::List(_)) => elements::<i32>(array, index),
            (&Self::Element(index), DataType::LargeList(_)) => elements::<i64>(array, index),
            (&Self::Element(index), &DataType::FixedSizeList(_, length)) => {
                let (items, length) = (array.as_fixed_size_list().values(), length as usize);
                pick(array, items, |row| (index < length).then(|| row * length + index))
            }
            (Self::Key(key), DataType::Map(..)) => {
                let map = array.as_map();
                let keys = as_text(map.keys())?;
                let keys = TextColumn::new(&keys)
                    .map_err(|error| ArrowError::ExternalError(error.into()))?;
                pick(array, map.values(), |row| {
                    let offsets = map.value_offsets();
                    let mut entries = offsets[row] as usize..offsets[row + 1] as usize;
                    entries.find(|&entry| keys.get(entry) == Some(key.as_bytes()))
                })
            }
            _ => Err(mismatch()),
        }
    }
}

fn elements<O: OffsetSizeTrait>(array: &ArrayRef, index: usize) -> Result<ArrayRef, ArrowError> {
    let (list, offsets) = (array.as_list::<O>(), array.as_list::<O>().value_offsets());
    pick(array, list.values(), |row| {
        (offsets[row].as_usize()..offsets[row + 1].as_usize()).nth(index)
    })
}

/// For each row of `parent` that is not null, the child at its position.
fn pick(
    parent: &ArrayRef,
    children: &ArrayRef,
    position: impl Fn(usize) -> Option<usize>,
) -> Result<ArrayRef, ArrowError> {
    let position = |row| parent.is_valid(row).then(|| position(row)).flatten();
    let positions: UInt64Array = (0..parent.len()).map(|row| Some(position(row)? as u64)).collect();
    arrow_select::take::take(children, &positions, None)
}

/// Each way to cut a path at a dot or at its end, the shortest start first.
fn cuts(text: &str) -> impl DoubleEndedIterator<Item = (&str, Option<&str>)> {
    let at_dots = text.match_indices('.').map(|(dot, _)| (&text[..dot], Some(&text[dot + 1..])));
    at_dots.chain([(text, None)])
}

/// The members whose name, in any case, starts the path. Each comes with the rest of that.
fn members_at_start<'a>(
    members: &'a Fields,
    text: &'a str,
) -> impl Iterator<Item = (usize, Option<&'a str>)> {
    cuts(text).rev().filter_map(|(name, rest)| {
        let in_any_case =
            || members.iter().position(|member| member.name().eq_ignore_ascii_case(name));
        Some((members.find(name).map(|(index, _)| index).or_else(in_any_case)?, rest))
    })
}

/// The leaves of one among `fields`, whose own start at `first`.
pub(super) fn leaves_of(fields: &Fields, index: usize, first: usize) -> Range<usize> {
    let start = first + fields[..index].iter().map(|field| leaf_count(field)).sum::<usize>();
    start..start + leaf_count(&fields[index])
}

fn leaf_count(field: &Field) -> usize {
    match field.data_type() {
        DataType::Struct(members) => members.iter().map(|member| leaf_count(member)).sum(),
        DataType::List(item)
        | DataType::LargeList(item)
        | DataType::ListView(item)
        | DataType::LargeListView(item)
        | DataType::FixedSizeList(item, _)
        | DataType::Map(item, _) => leaf_count(item),
        _ => 1,
    }
}

/// A path to each value inside a column, for a message.
pub(super) fn examples(prefix: &str, data_type: &DataType) -> Vec<String> {
    let below =
        |step: &str, field: &Field| examples(&format!("{prefix}.{step}"), field.data_type());
    match data_type {
        DataType::Struct(members) => {
            members.iter().flat_map(|member| below(member.name(), member)).collect()
        }
        DataType::List(item) | DataType::LargeList(item) | DataType::FixedSizeList(item, _) => {
            below("0", item)
        }
        DataType::Map(..) => vec![format!("{prefix}.KEY")],
        _ => vec![prefix.to_owned()],
    }
}
