//! The rules that drop rows, by the names that users see, and how many rows each has dropped.

use super::goal::Goal;
use super::notes::Counter;

/// A rule's number is its place in the order in which rules apply.
pub(crate) struct Rules {
    pub names: Vec<String>,
    dropped: Vec<Counter>,
    /// The number of each test's rule. One that has several lists has one for each, from there on.
    of_tests: Vec<u32>,
    /// Drops a record that was searched for links, and has none.
    pub no_link: u32,
    /// Drops a record that cannot be redacted.
    pub redact: u32,
    pub first_limit: u32,
    pub written: Counter,
}

impl Rules {
    pub fn new(goal: &Goal) -> Self {
        let (mut names, mut of_tests) = (vec!["no link".to_owned()], Vec::new());
        for test in &goal.plan.conditions {
            of_tests.push(names.len() as u32);
            names.extend(test.rule_names());
        }
        let (redact, spec) = (names.len() as u32, &goal.plan.spec);
        of_tests.push(redact);
        names.push("redact".into());
        names.extend(spec.unique.then(|| "unique".into()));
        names.extend(spec.unique_by.iter().map(|key| format!("unique-by {}", key.join(","))));
        names.extend(
            spec.max_per.iter().map(|(key, rows)| format!("max-per {}={rows}", key.join(","))),
        );
        let dropped = names.iter().map(|_| Counter::default()).collect();
        Self {
            names,
            dropped,
            of_tests,
            no_link: 0,
            redact,
            first_limit: redact + 1,
            written: Counter::default(),
        }
    }

    pub fn of_test(&self, index: usize) -> std::ops::Range<u32> {
        self.of_tests[index]..self.of_tests[index + 1]
    }

    #[inline]
    pub fn count(&self, rule: u32, rows: usize) {
        self.dropped[rule as usize].add(rows);
    }

    /// Each rule with its count. The two that no option names are left out if they have dropped nothing.
    pub fn counts(&self) -> Vec<(String, u64)> {
        let all = (0..).zip(self.names.iter().zip(&self.dropped));
        let shown = all.filter(|(rule, (_, rows))| {
            rows.total() > 0 || ![self.no_link, self.redact].contains(rule)
        });
        shown.map(|(_, (name, rows))| (name.clone(), rows.total())).collect()
    }
}
