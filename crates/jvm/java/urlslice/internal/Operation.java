package urlslice.internal;

/** What the library can be asked for, in the order of src/operations.rs. */
public enum Operation {
  /** From a serialised plan to its address. */
  PREPARE,
  /** The serialised form of a plan, with its lists inside. */
  SERIALIZE,
  /** The name and the SQL type of each of a plan's columns. */
  HEADINGS,
  /** From a URL to a plan's values, or to none if it fails a test. */
  APPLY,
  /** The same, from a link and its base. */
  APPLY_WITH_BASE,
  /** From a URL to whether it passes a plan's tests. */
  MATCHES,
  /** The same, from a link and its base. */
  MATCHES_WITH_BASE,
  /** From a URL and a field's name to its value. */
  FIELD,
  /** From a URL to each key and value of its query. */
  PAIRS,
  /** Four texts for each SQL function. */
  FUNCTIONS
}
