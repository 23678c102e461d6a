package urlslice.spark;

import java.io.Serializable;
import org.apache.spark.sql.types.DataType;

/**
 * What an SQL function does, as plain data that travels to the executors.
 *
 * @param detail the serialised plan; for KEY and POSITION, the start of the field's name
 */
record Call(String name, Kind kind, String detail, DataType result) implements Serializable {
  enum Kind {
    /** From a URL, and perhaps its base, to the plan's one column. */
    COLUMN,
    /** From those to a struct of the plan's columns. */
    STRUCT,
    /** From those to whether the URL passes the plan's tests. */
    MATCHES,
    /** From a base and then a link to the plan's one column. */
    LINK,
    /** From a URL and a text to the field whose name ends in that text. */
    KEY,
    /** The same, with a number. */
    POSITION,
    /** From a URL to its query's pairs. */
    PAIRS
  }

  /** Without the plan, which may hold megabytes of lists. */
  @Override
  public String toString() {
    return name;
  }
}
